import { Host } from "./host";

addEventListener("message", new Host((message) => postMessage(message)).receive);
