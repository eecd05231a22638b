export function SearchBox(props: { label: string; value: string; onChange: (value: string) => void }) {
  return (
    <input
      type="search"
      class="small pass-search no-export"
      placeholder="Search"
      aria-label={props.label}
      value={props.value}
      onInput={(event) => props.onChange(event.currentTarget.value)}
    />
  );
}
