import { h } from "../lib/dom.js";
import { vendor } from "../lib/vendor.js";

/** An editor for YAML, with line numbers and marks at the problems. It calls oninput for what a person types. */
export async function yamlEditor({ label, text, readonly, oninput, signal }) {
  await vendor("ace", "ace-yaml", "diff");
  const { ace } = globalThis;
  // Its styles come from the pages' own sheets, since the pages allow no others.
  ace.config.set("useStrictCSP", true);
  const element = h("div", { class: "yaml", "data-editor": label });
  const editor = ace.edit(element, {
    useWorker: false,
    value: text,
    mode: "ace/mode/yaml",
    readOnly: Boolean(readonly),
    minLines: 14,
    maxLines: 36,
    tabSize: 2,
    wrap: true,
    fontSize: 13,

    showPrintMargin: false,
    showFoldWidgets: false,
    displayIndentGuides: false,
    behavioursEnabled: false,
    highlightActiveLine: false,
    newLineMode: "unix",
    enableKeyboardAccessibility: true,
    textInputAriaLabel: label,
  });
  // These would fetch extensions that the console does not have.
  editor.commands.removeCommands([
    "find",
    "replace",
    "showSettingsMenu",
    "openCommandPalette",
    "gotoline",
    "goToNextError",
    "goToPreviousError",
  ]);
  let setting = false;
  editor.on("change", () => setting || oninput?.(editor.getValue()));
  signal.addEventListener("abort", () => editor.destroy());
  return {
    element,
    get text() {
      return editor.getValue();
    },
    /** It can be undone. */
    set text(next) {
      if (next === editor.getValue()) return;
      const cursor = editor.getCursorPosition();
      setting = true;
      editor.session.doc.setValue(next);
      setting = false;
      editor.selection.moveTo(cursor.row, cursor.column);
    },
    mark(problems) {
      editor.session.setAnnotations(
        problems.filter(({ line }) => line).map(({ line, error }) => ({ row: line - 1, type: "error", text: error })),
      );
    },
    hasFocus: () => editor.isFocused(),
    focus: () => editor.focus(),
    select() {
      editor.selectAll();
      editor.focus();
    },
  };
}
