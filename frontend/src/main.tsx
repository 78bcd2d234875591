import { render } from "preact";
import { Inbox } from "./state/inbox";
import { App } from "./ui/App";
import { watchPresses } from "./ui/keys";

watchPresses();
const inbox = new Inbox();
render(<App inbox={inbox} />, document.getElementById("root")!);
inbox.connect();
