import { render } from "preact";
import { Inbox } from "./state/inbox";
import { App } from "./ui/App";

const inbox = new Inbox();
render(<App inbox={inbox} />, document.getElementById("root")!);
inbox.connect();
