import { useRef } from "preact/hooks";
import { Button } from "./controls";

interface Props {
  label: string;
  primary?: boolean;
  accept?: string;
  /** What can be chosen; one file by default. */
  choose?: "files" | "folder";
  onFiles: (...files: [File, ...File[]]) => void;
}

export function FileButton({ label, primary, accept, choose, onFiles }: Props) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button class={primary ? "primary" : undefined} onClick={() => input.current?.click()}>
        {label}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
        multiple={choose !== undefined}
        {...(choose === "folder" && { webkitdirectory: true })}
        onChange={({ currentTarget: field }) => {
          const [first, ...rest] = field.files ?? [];
          // So that the same file can be chosen again.
          field.value = "";
          if (first) onFiles(first, ...rest);
        }}
      />
    </>
  );
}
