import { useSession } from "../../state/hooks";
import { FileButton } from "../../ui/FileButton";
import { Opener } from "./opener";

export function Picker({ label, folder }: { label: string; folder?: boolean }) {
  const opener = useSession().service(Opener);
  const open = (...files: File[]) =>
    void opener.open(files.map((file) => ({ path: file.webkitRelativePath || file.name, file })));
  return <FileButton label={label} primary={!folder} choose={folder ? "folder" : "files"} onFiles={open} />;
}
