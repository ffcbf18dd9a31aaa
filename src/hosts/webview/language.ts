import { computed } from "@preact/signals";
import { setLanguage, translated as translatedOnce } from "../../common/language.ts";
import { state } from "./bridge.ts";

export const language = computed(() => state.language ?? "en");

/** As the shared `translated`, but a component that reads a string is drawn again when the language changes. */
export const translated: typeof translatedOnce = (en, zhCN) =>
  new Proxy(translatedOnce(en, zhCN), {
    get(strings, key: string): unknown {
      setLanguage(language.value);
      return strings[key];
    },
  });
