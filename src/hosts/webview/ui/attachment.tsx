import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import type { Attached } from "../../../app/transcript/view.ts";
import { hasImageName } from "../../../common/media.ts";
import { act, request, showFailure } from "../bridge.ts";
import { strings } from "../strings.ts";
import { Icon, IconButton } from "./icon.tsx";

export function Attachment({ file: { name, path }, remove }: { file: Attached; remove?(): void }): VNode {
  const picture = useSignal<string>();
  const isImage = hasImageName(name);
  useEffect(() => {
    if (isImage) request("thumbnail", path).then((address) => (picture.value = address), showFailure);
  }, [path]);
  return (
    <span class="attachment">
      <button type="button" class="chip" title={path} onClick={() => act("openBeside", path)}>
        {picture.value ? <img src={picture.value} alt="" /> : <Icon name={isImage ? "file-media" : "file"} />}
        <span class="ellipsis">{name}</span>
      </button>
      {remove && <IconButton icon="close" label={strings.remove(name)} onClick={remove} />}
    </span>
  );
}
