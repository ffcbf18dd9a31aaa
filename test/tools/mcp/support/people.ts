import type { Person } from "../../../../src/common/person.ts";
import { isLoopback } from "../../../../src/config/address.ts";

export function memorySecrets() {
  const values = new Map<string, string>();
  return {
    values,
    get: async (name: string) => values.get(name),
    set: async (name: string, value: string) => void values.set(name, value),
    delete: async (name: string) => void values.delete(name),
  };
}

/** Says yes, takes every default, and has a browser that follows redirects on loopback only. */
export function agreeablePerson(changes: Partial<Person> = {}): Person {
  return {
    confirm: async () => true,
    choose: async () => 0,
    input: async (_, options) => options?.initial ?? "",
    async openUrl(url) {
      let next: string | null = url;
      while (next && isLoopback(next))
        next = (await fetch(next, { redirect: "manual" })).headers.get("location");
    },
    ...changes,
  };
}
