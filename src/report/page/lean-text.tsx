/** Lean text with the line numbers of Lean's messages, and a proof as a whole file. */
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { fileOf, type Proof, type Theorem } from "../../core/theorem.js";
import { placeOf } from "../../lean/error-messages.js";

/** The numbers are drawn by the style sheet, so a selection leaves them out. */
export function Lines({ text, marked }: { text: string; marked?: number }): VNode {
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    const mark = box.current!.querySelector("mark");
    if (mark) box.current!.scrollTop = mark.offsetTop - box.current!.clientHeight / 2;
  }, [text, marked]);
  return (
    <pre class="lines" ref={box}>
      {text
        .split(/(?<=\n)/)
        .map((line, index) => (index + 1 === marked ? <mark>{line}</mark> : <span>{line}</span>))}
    </pre>
  );
}

/** The lemmas and the theorem, each counted from its own first line, and the message with its line marked. */
export function Checked(props: { theorem: string; lemmas?: string[]; message: string | null }): VNode {
  const { theorem, lemmas = [], message } = props;
  const place = placeOf(message ?? "");
  const markedIn = (lemma?: number): number | undefined => (place?.lemma === lemma ? place?.line : undefined);
  return (
    <>
      {lemmas.map((lemma, index) => (
        <div class="lemma" data-label={`lemma ${index + 1}`}>
          <Lines text={lemma} marked={markedIn(index + 1)} />
        </div>
      ))}
      <Lines text={theorem} marked={markedIn()} />
      {message && <pre class="message">{message}</pre>}
    </>
  );
}

export function TakeAway({ name, file }: { name: string; file: string }): VNode {
  const [outcome, setOutcome] = useState("");
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(`${file}\n`);
      setOutcome("Copied");
    } catch {
      setOutcome("The browser refuses to copy; use Download");
    }
  };
  const download = (): void => {
    const href = URL.createObjectURL(new Blob([file, "\n"]));
    Object.assign(document.createElement("a"), { href, download: `${name}.lean` }).click();
    URL.revokeObjectURL(href);
  };
  return (
    <p class="tabs">
      <button onClick={() => void copy()} onBlur={() => setOutcome("")}>
        Copy as a Lean file
      </button>
      <button onClick={download}>Download</button>
      <span class="note" role="status">
        {outcome}
      </span>
    </p>
  );
}

/** A long header would hide the proof, so the box starts at its end. */
export function WholeFile({ name, theorem, proof }: { name: string; theorem: Theorem; proof: Proof }): VNode {
  const file = fileOf(theorem, proof);
  const box = useRef<HTMLPreElement>(null);
  const start = theorem.header.length;
  useLayoutEffect(() => {
    box.current!.scrollTop = box.current!.querySelector("span")!.offsetHeight - box.current!.clientHeight / 2;
  }, [file]);
  return (
    <>
      <pre ref={box}>
        <span class="faint">{file.slice(0, start)}</span>
        {start > 0 ? file.slice(start) : file.trimStart()}
      </pre>
      <TakeAway name={name} file={file} />
    </>
  );
}
