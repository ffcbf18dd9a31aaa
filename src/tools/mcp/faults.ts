import { Failure } from "../../common/failure.ts";
import type { Person } from "../../common/person.ts";

/** The server went away, so a request in flight may or may not have been carried out. */
export class ConnectionLost extends Failure {}

/** The server answered with an error. If that was to a greeting, another dialect may do better. */
export class Refused extends Failure {}

/** The server refused the request unread, so it is safe to send again after `signIn`. */
export class SignInNeeded extends Failure {
  readonly signIn: (person: Person, signal: AbortSignal) => Promise<void>;

  constructor(message: string, signIn: SignInNeeded["signIn"]) {
    super(message);
    this.signIn = signIn;
  }
}
