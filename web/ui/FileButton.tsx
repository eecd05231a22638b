import { useRef } from "preact/hooks";

export function FileButton({
  label,
  accept,
  onFile,
}: {
  label: string;
  accept: string;
  onFile: (file: File) => void;
}) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
        onChange={({ currentTarget: field }) => {
          const [file] = field.files ?? [];
          if (file) onFile(file);
          // So that the same file can be chosen again.
          field.value = "";
        }}
      />
    </>
  );
}
