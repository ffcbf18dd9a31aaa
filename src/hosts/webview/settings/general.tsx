import type { ComponentChildren, VNode } from "preact";
import { act } from "../bridge.ts";
import { Button } from "../ui/button.tsx";
import { Select } from "../ui/form.tsx";
import { useAnswer } from "../ui/hooks.ts";
import { Notice, Problem } from "../ui/notice.tsx";
import { strings } from "./strings.ts";

/** The choice of language above a page. When the settings cannot be read, it says why in the page's place. */
export function General({ children }: { children: ComponentChildren }): VNode | null {
  const { value, problem } = useAnswer("generalSettings");
  if (problem)
    return (
      <div class="stack">
        <Problem text={problem} />
        <div class="row">
          <Button onClick={() => act("openConfigFile")}>{strings.openConfigFile}</Button>
        </div>
      </div>
    );
  if (!value) return null;
  return (
    <>
      <div class="language">
        <Select
          label={strings.language}
          value={value.language}
          options={[
            ["auto", strings.editorLanguage],
            ["en", "English"],
            ["zh-CN", "简体中文"],
          ]}
          set={(language) => act("setLanguage", language)}
        />
      </div>
      {value.warnings.map((warning) => (
        <Notice icon="warning" key={warning} text={warning} />
      ))}
      {children}
    </>
  );
}
