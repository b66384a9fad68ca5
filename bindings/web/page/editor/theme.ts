// CodeMirror in the page's colours.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const frame = EditorView.theme(
  {
    "&": { height: "100%", fontSize: "var(--code-size)", backgroundColor: "var(--well)" },
    "&.cm-focused": { outline: "1px solid var(--accent)", outlineOffset: "-1px" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
    ".cm-content": { padding: "10px 0", caretColor: "var(--accent)" },
    // A wrapped line hangs, so that it does not read as a new key.
    ".cm-line": { paddingLeft: "calc(6px + 8ch)", textIndent: "-8ch" },
    ".cm-gutters": { backgroundColor: "transparent", color: "var(--faint)", border: "none" },
    ".cm-lineNumbers .cm-gutterElement": { paddingLeft: "10px" },
    ".cm-activeLineGutter": { backgroundColor: "transparent", color: "var(--text)" },
    ".cm-activeLine": { backgroundColor: "#ffffff08" },
    ".cm-tooltip, .cm-panels": { backgroundColor: "var(--raised)", color: "var(--text)" },
    ".cm-tooltip": { maxWidth: "min(32rem, 90vw)" },
  },
  { dark: true },
);

const colors = HighlightStyle.define([
  { tag: [tags.comment, tags.meta], color: "#8b91a0", fontStyle: "italic" },
  { tag: [tags.propertyName, tags.keyword], color: "#edc27a" },
  { tag: [tags.typeName, tags.standard(tags.variableName)], color: "#8fc4dc" },
  { tag: [tags.string, tags.number, tags.atom], color: "#a9cf9a" },
  { tag: [tags.punctuation, tags.operator], color: "#9a9fab" },
]);

export const theme = [frame, syntaxHighlighting(colors)];
