import type { Link } from "../chat/links.ts";
import type { Block } from "../chat/parse.ts";
import type { Content, ResultContent } from "../common/content.ts";
import type { ThinkingSignature } from "./request.ts";

/** A linked file, or the reason why the model does not get it. */
export type Attachment = Content | { readonly type: "absent"; readonly reason: string };

/** What a chat refers to outside its own text. Any of it may be gone. */
export interface Sources {
  /** Undefined for a link that is only text. */
  attachment(block: Block, link: Link): Attachment | undefined;
  /** How the tools spell a link that leaves the chat's folder, as one from the data folder to the workspace does. */
  toolPath?(target: string): string | undefined;
  /** The instructions of the skill that a message invokes by `/name`. */
  skill?(block: Block): string | undefined;
  /** Undefined for a link that does not lead to a file in the assets folder. */
  asset(target: string): ResultContent | undefined;
  /** Undefined too when the signature was made for other words. */
  signature(key: string, thinking: string): ThinkingSignature | undefined;
}
