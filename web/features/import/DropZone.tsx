import { useEffect, useState } from "preact/hooks";
import { useSession } from "../../state/hooks";
import { type Found, Opener } from "./opener";

/** The files of a dropped entry, with those of its folders. */
async function filesIn(entry: FileSystemEntry): Promise<Found[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Found[] = [];
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (entries.length === 0) return found;
    found.push(...(await Promise.all(entries.map(filesIn))).flat());
  }
}

function dropped(item: DataTransferItem): Found[] | Promise<Found[]> {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (entry?.isDirectory) return filesIn(entry);
  return file ? [{ path: file.name, file }] : [];
}

/** Takes files that are dropped anywhere on the page. */
export function DropZone() {
  const session = useSession();
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        // The editor would paste a dropped file's text.
        event.preventDefault();
        event.stopPropagation();
        handle(event);
      };
      window.addEventListener(type, listener, { capture: true, signal: listening.signal });
    };
    on("dragover", () => setHovering(true));
    on("dragleave", ({ relatedTarget }) => setHovering(relatedTarget !== null));
    on("drop", ({ dataTransfer }) => {
      setHovering(false);
      Promise.all([...(dataTransfer?.items ?? [])].map(dropped))
        .then((found) => session.service(Opener).open(found.flat()))
        .catch(session.report);
    });
    return () => listening.abort();
  }, [session]);

  return hovering ? (
    <div class="file-dropping">
      <h2>Drop to open</h2>
      <p>Nothing is uploaded: your files stay in this browser.</p>
    </div>
  ) : null;
}
