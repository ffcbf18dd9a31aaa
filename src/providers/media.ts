import type { Content, TextContent } from "../common/content.ts";
import type { Profile } from "../config/profile.ts";
import type { Message } from "../prompt/request.ts";
import type { Remedy } from "./dialect.ts";
import type { Quirks } from "./reply.ts";
import { strings } from "./strings.ts";

export type Media = Exclude<Content, TextContent>;

/** A complaint about one image, such as its size or format, must not match: it would blind the model. */
const REFUSALS = {
  image:
    /unknown variant `image_url`|image_url is only supported|(not|n't|no endpoints found that) supports? (vision|multi-?modal|images?(_url| inputs?|\W*$|[.,;]))|(image inputs?|vision) (is|are) not (supported|enabled)|not a (multi-?modal|vision) model|missing data required for image|content\.type.{0,40}\['text'\]/i,
  pdf: /unknown variant `(input_)?file`|(not|n't) supports? (pdfs?|file (inputs?|content)|documents)\b|invalid value: ['"](input_)?file['"]|(unsupported|unknown) (content\[\]\.type|part type: file)/i,
};

const NOTICES = {
  image: "[An image is left out here: this model cannot see images. Say so if it matters.]",
  pdf: "[A PDF is left out here: this model cannot read PDFs. Say so if it matters.]",
};

export function refusesMedia(complaint: string): boolean {
  return Object.values(REFUSALS).some((refusal) => refusal.test(complaint));
}

/** One screenshot in the history would otherwise fail every later request to a model that takes only text. */
export function droppingMedia({ model }: Profile): Remedy[] {
  return (["image", "pdf"] as const).map((kind) => ({
    complaint: REFUSALS[kind],
    quirk: `no ${kind}`,
    warning: kind === "image" ? strings.imagesDropped(model) : strings.pdfsDropped(model),
  }));
}

/** A refusal is remembered, and whoever attaches another image has to hear of it again. */
export function blindnessWarnings(profile: Profile, quirks: Quirks, latest: Message | undefined): string[] {
  const parts = latest?.role === "user" ? latest.parts : [];
  return droppingMedia(profile).flatMap(({ quirk, warning = [] }) =>
    parts.some(({ type }) => quirk === `no ${type}`) && quirks.has(quirk) ? warning : [],
  );
}

/** The same object, unless it holds something that the model has refused. */
export function withAcceptedMedia(message: Message, quirks: Quirks): Message {
  if (!quirks.has("no image") && !quirks.has("no pdf")) return message;
  return withNotices(message, ({ type }) => (quirks.has(`no ${type}`) ? NOTICES[type] : undefined));
}

/** Puts text in place of each image or PDF that has a notice. */
export function withNotices(message: Message, noticeFor: (part: Media) => string | undefined): Message {
  const isRefused = (part: Content): boolean => part.type !== "text" && noticeFor(part) !== undefined;
  const accepted = <Part extends Content>(part: Part): Part | TextContent => {
    const text = part.type !== "text" && noticeFor(part);
    return text ? { type: "text", text } : part;
  };
  if (message.role === "user" && message.parts.some(isRefused))
    return { ...message, parts: message.parts.map(accepted) };
  if (message.role !== "results" || !message.results.some(({ content }) => content.some(isRefused)))
    return message;
  const results = message.results.map((result) => ({ ...result, content: result.content.map(accepted) }));
  return { ...message, results };
}
