export type Language = "en" | "zh-CN";

type Strings = Record<string, string | ((...values: never[]) => string)>;

let current: Language = "en";

/** Takes `en`, `zh-CN`, or a host's locale such as `zh-cn` or `zh_CN.UTF-8`. */
export function setLanguage(locale: string): void {
  current = locale.toLowerCase().startsWith("zh") ? "zh-CN" : "en";
}

export function currentLanguage(): Language {
  return current;
}

/** What people read, in the language of the moment. A missing translation fails the type check. */
export function translated<T extends Strings>(en: T, zhCN: NoInfer<T>): Readonly<T> {
  return new Proxy(en, { get: (_, key: string) => (current === "en" ? en : zhCN)[key] });
}
