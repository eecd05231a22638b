import { loader } from "../../state/files/loader";
import { Button } from "../../ui/controls";
import { classes } from "../../ui/format";

/** What loading has stopped to ask. It stays in sight until it is answered, in the dialog or on the page. */
export function Question({ isFloating }: { isFloating?: boolean }) {
  const question = loader.question.value;
  if (!question) return null;
  const { file, asked, answer } = question;
  return (
    <div class={classes("stack file-question", isFloating ? "floating" : "well")} role="alert">
      <p>
        <b>{file}</b>: {asked.doubt}. Which is meant?
      </p>
      {isFloating && <p class="note">Until you answer, plans and results are without it.</p>}
      <div class="row">
        <Button onClick={() => answer(true)}>{asked.ifTrue}</Button>
        <Button onClick={() => answer(false)}>{asked.ifFalse}</Button>
        <span class="grow" />
        <Button onClick={loader.cancel}>Cancel</Button>
      </div>
    </div>
  );
}
