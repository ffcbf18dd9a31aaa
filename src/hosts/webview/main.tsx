import "./styles/base.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./app.tsx";
import { connect } from "./bridge.ts";
import { followTranscript } from "./chat/turns.ts";
import { followDrafts } from "./composer/draft.ts";
import { language } from "./language.ts";

effect(() => {
  document.documentElement.lang = language.value;
});
followTranscript();
followDrafts();
connect();
render(<App />, document.body);
