// The two ways in which a visitor hands over files.
import type { JSX } from "preact";
import { useRef } from "preact/hooks";

type Take = (files: File[]) => void;

/** The handlers that make an element take dropped files. They go before the editor's own. */
export function acceptingDrops(take: Take): Record<string, (event: DragEvent) => void> {
  return {
    onDragOver(event) {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    },
    onDropCapture(event) {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      event.stopPropagation();
      take([...event.dataTransfer.files]);
    },
  };
}

export function FileButton(props: {
  label: string;
  multiple?: boolean;
  onChosen: Take;
}): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const chosen = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const files = [...(currentTarget.files ?? [])];
    // Otherwise the same file could not be chosen twice running.
    currentTarget.value = "";
    if (files.length > 0) props.onChosen(files);
  };
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        {props.label}
      </button>
      <input ref={input} type="file" hidden multiple={props.multiple} onChange={chosen} />
    </>
  );
}
