// Each starts an editor in #box with some old text, and returns how to read the text that it would save.
import { python } from "@codemirror/lang-python";
import { createEmptyHistoryState, registerHistory } from "@lexical/history";
import { registerRichText } from "@lexical/rich-text";
import { Editor as Tiptap } from "@tiptap/core";
import StarterKit from "@tiptap/starter-kit";
import { Terminal } from "@xterm/xterm";
import ace from "ace-builds";
import CodeMirror from "cm5";
import { basicSetup, EditorView } from "codemirror";
import Draft from "draft-js";
import * as lexical from "lexical";
import Quill from "quill";
import React from "react";
import { createRoot } from "react-dom/client";
import * as slate from "slate";
import { Editable, Slate, withReact } from "slate-react";
import "@xterm/xterm/css/xterm.css";
import "ace-builds/src-noconflict/mode-python";
import "cm5/addon/edit/closebrackets";
import "cm5/lib/codemirror.css";
import "cm5/mode/python/python";
import "quill/dist/quill.snow.css";

const box = document.getElementById("box");
const lines = Array.from({ length: 120 }, (_, n) => `old${n} = ${n}`);
const old = lines.join("\n");
const paragraphs = lines.map((line) => `<p>${line}</p>`).join("");

async function monaco(name) {
  const script = Object.assign(document.createElement("script"), { src: `/node_modules/${name}/min/vs/loader.js` });
  await new Promise((done) => document.head.append(Object.assign(script, { onload: done })));
  window.require.config({ paths: { vs: `${location.origin}/node_modules/${name}/min/vs` } });
  await new Promise((done) => window.require(["vs/editor/editor.main"], done));
  const view = window.monaco.editor.create(box, { language: "python", value: old });
  await window.monaco.editor.colorize("", "python");
  return () => view.getValue();
}

const editors = {
  monaco: () => monaco("m52"),
  "monaco-edit-context": () => monaco("m54"),
  ace() {
    const view = ace.edit(box, { mode: "ace/mode/python", value: old });
    return () => view.getValue();
  },
  codemirror5() {
    const view = CodeMirror(box, { value: old, mode: "python", autoCloseBrackets: true });
    return () => view.getValue();
  },
  codemirror6() {
    const size = EditorView.theme({ "&": { height: "300px" } });
    const view = new EditorView({ doc: old, extensions: [basicSetup, python(), size], parent: box });
    return () => view.state.doc.toString();
  },
  tiptap() {
    const view = new Tiptap({ element: box, extensions: [StarterKit], content: paragraphs });
    return () => view.getText({ blockSeparator: "\n" });
  },
  quill() {
    const view = new Quill(box, { theme: "snow", placeholder: "Write here" });
    view.setText(old);
    return () => view.getText().slice(0, -1);
  },
  lexical() {
    const view = lexical.createEditor({ onError: console.error });
    box.innerHTML = "<div contenteditable=true></div>";
    view.setRootElement(box.firstChild);
    registerRichText(view);
    registerHistory(view, createEmptyHistoryState(), 300);
    const paragraph = (line) => lexical.$createParagraphNode().append(lexical.$createTextNode(line));
    view.update(() => lexical.$getRoot().append(...lines.map(paragraph)));
    const blocks = () => lexical.$getRoot().getChildren().map((it) => it.getTextContent());
    return () => view.getEditorState().read(blocks).join("\n");
  },
  slate() {
    const view = withReact(slate.createEditor());
    createRoot(box).render(
      <Slate editor={view} initialValue={lines.map((text) => ({ children: [{ text }] }))}>
        <Editable placeholder="Write here" />
      </Slate>,
    );
    return () => view.children.map(slate.Node.string).join("\n");
  },
  draft() {
    let held;
    function Body() {
      const [state, set] = React.useState(() => Draft.EditorState.createWithContent(Draft.ContentState.createFromText(old)));
      held = state;
      return <Draft.Editor editorState={state} onChange={set} />;
    }
    createRoot(box).render(<Body />);
    return () => held.getCurrentContent().getPlainText();
  },
  contenteditable() {
    box.innerHTML = `<div contenteditable>${lines.map((line) => `<div>${line}</div>`).join("")}</div>`;
    // Chromium makes a <div> of each line, and Firefox puts a <br> between them.
    const isLine = (node) => node.nodeName !== "BR" || node.previousSibling?.nodeName === "BR";
    const parts = () => [...box.firstChild.childNodes].filter(isLine).map((node) => node.textContent);
    return () => parts().join("\n").replaceAll("\u00a0", " ");
  },
  textarea() {
    box.innerHTML = `<textarea rows=10 cols=60>${old}</textarea>`;
    return () => box.firstChild.value;
  },
  xterm() {
    const view = new Terminal();
    let keys = "";
    view.open(box);
    view.onData((key) => {
      keys += key;
      view.write(key);
    });
    return () => keys;
  },
};

window.ready = Promise.resolve(editors[location.search.slice(1)]()).then((read) => {
  window.read = read;
});
