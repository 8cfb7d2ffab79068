// Each draws a slider or a list in #box. `read()` is the value that the app was last told to keep.
import { Autocomplete, MenuItem, Select, Slider, TextField } from "@mui/material";
import * as RadixSelect from "@radix-ui/react-select";
import * as RadixSlider from "@radix-ui/react-slider";
import { InputNumber, Select as AntSelect, Slider as AntSlider } from "antd";
import Choices from "choices.js";
import $ from "jquery";
import noUiSlider from "nouislider";
import React from "react";
import * as Aria from "react-aria-components";
import { createRoot } from "react-dom/client";
import ReactSelect from "react-select";
import AsyncSelect from "react-select/async";
import select2 from "select2";
import "choices.js/public/assets/styles/choices.css";
import "nouislider/dist/nouislider.css";
import "select2/dist/css/select2.css";

const box = document.getElementById("box");
const ports = ["Lisbon East", "Lisbon", "Oslo", ...Array.from({ length: 60 }, (_, n) => `Pier ${n}`)];
const options = ports.map((label) => ({ label, value: label }));
let kept = null;
const keep = (value) => {
  kept = value;
};
const range = { min: 0, max: 1000, step: 2 };
const ariaRange = { minValue: 0, maxValue: 1000, step: 2, defaultValue: 20, "aria-label": "Crew" };
const knob = { display: "block", width: 16, height: 16, background: "teal" };
const ariaList = (
  <Aria.Popover style={{ background: "white", overflow: "auto" }}>
    <Aria.ListBox>{ports.map((it) => <Aria.ListBoxItem key={it} id={it}>{it}</Aria.ListBoxItem>)}</Aria.ListBox>
  </Aria.Popover>
);
const search = (text) => new Promise((done) => setTimeout(done, 600, options.filter((it) => it.label.includes(text))));

function nativeSelect(multiple) {
  box.innerHTML = `<select style="width:300px" ${multiple ? "multiple" : ""}>${ports.map((it) => `<option>${it}`).join("")}</select>`;
  const select = box.firstChild;
  $(select).on("change", () => keep([...select.selectedOptions].map((it) => it.value).join()));
  return select;
}

function MuiSeveral() {
  const [value, set] = React.useState([]);
  keep(value.join());
  return (
    <Select multiple fullWidth value={value} onChange={(event) => set(event.target.value)}>
      {ports.map((it) => <MenuItem key={it} value={it}>{it}</MenuItem>)}
    </Select>
  );
}

const controls = {
  "slider-mui": () => <Slider {...range} defaultValue={20} onChangeCommitted={(_, value) => keep(value)} />,
  "slider-antd": () => <AntSlider {...range} defaultValue={20} onChangeComplete={keep} />,
  "slider-radix": () => (
    <RadixSlider.Root {...range} defaultValue={[20]} onValueCommit={([value]) => keep(value)} style={{ position: "relative", display: "flex", height: 16 }}>
      <RadixSlider.Track style={{ flexGrow: 1 }} />
      <RadixSlider.Thumb style={knob} />
    </RadixSlider.Root>
  ),
  "slider-react-aria": () => (
    <Aria.Slider {...ariaRange} onChangeEnd={keep}>
      <Aria.SliderTrack style={{ height: 16 }}><Aria.SliderThumb style={knob} /></Aria.SliderTrack>
    </Aria.Slider>
  ),
  "slider-nouislider"() {
    const inner = box.appendChild(document.createElement("div"));
    noUiSlider.create(inner, { start: 20, step: 2, range: { min: 0, max: 1000 } }).on("change", ([it]) => keep(Number(it)));
  },
  "slider-react-aria-number": () => <Aria.NumberField {...ariaRange} onChange={keep}><Aria.Input /></Aria.NumberField>,
  "slider-antd-number": () => <InputNumber {...range} defaultValue={20} onChange={keep} />,
  "list-react-select": () => <ReactSelect options={options} onChange={(it) => keep(it.value)} />,
  "list-react-select-plain": () => <ReactSelect isSearchable={false} options={options} onChange={(it) => keep(it.value)} />,
  "list-react-select-async": () => <AsyncSelect loadOptions={search} onChange={(it) => keep(it.value)} />,
  "list-mui": () => (
    <Select fullWidth defaultValue="" onChange={(event) => keep(event.target.value)}>
      {ports.map((it) => <MenuItem key={it} value={it}>{it}</MenuItem>)}
    </Select>
  ),
  "list-mui-autocomplete": () => (
    <Autocomplete options={ports} onChange={(_, it) => keep(it)} renderInput={(given) => <TextField {...given} label="Port" />} />
  ),
  "list-antd": () => <AntSelect style={{ width: 300 }} options={options} onChange={keep} />,
  "list-antd-search": () => <AntSelect showSearch style={{ width: 300 }} options={options} onChange={keep} />,
  "list-radix": () => (
    <RadixSelect.Root onValueChange={keep}>
      <RadixSelect.Trigger><RadixSelect.Value placeholder="Port" /></RadixSelect.Trigger>
      <RadixSelect.Portal>
        <RadixSelect.Content style={{ background: "white" }}>
          <RadixSelect.Viewport>
            {ports.map((it) => <RadixSelect.Item key={it} value={it}><RadixSelect.ItemText>{it}</RadixSelect.ItemText></RadixSelect.Item>)}
          </RadixSelect.Viewport>
        </RadixSelect.Content>
      </RadixSelect.Portal>
    </RadixSelect.Root>
  ),
  "list-react-aria": () => (
    <Aria.Select aria-label="Port" onSelectionChange={keep}><Aria.Button><Aria.SelectValue /></Aria.Button>{ariaList}</Aria.Select>
  ),
  "list-react-aria-combobox": () => <Aria.ComboBox aria-label="Port" onSelectionChange={keep}><Aria.Input />{ariaList}</Aria.ComboBox>,
  "list-choices": () => void new Choices(nativeSelect(false)),
  "list-select2": () => void $(nativeSelect(false)).select2(),
  "several-react-select": () => <ReactSelect isMulti options={options} onChange={(all) => keep(all.map((it) => it.value).join())} />,
  "several-mui": () => <MuiSeveral />,
  "several-choices": () => void new Choices(nativeSelect(true)),
  "several-select2": () => void $(nativeSelect(true)).select2(),
};

select2(window, $);
const drawn = controls[location.search.slice(1)]();
if (drawn) createRoot(box).render(drawn);
window.read = () => kept;
