// The Check button: show the first reply whose range holds a reading of the typed number.
const { typed } = this.form.elements;
const { unit } = typed.dataset;
const text = typed.value.replace("−", "-").replace(unit, "").trim();
const [, whole = "", rest] = text.match(/^(?:(-?\d+) +(?=\d+ *\/))?(.*)$/);
const digits = rest.replace(/\s/g, "");
// 1,250 and 1.250 are each two numbers, as either mark may part decimals or thousands.
const spellings = [digits.replace(",", ".")];
if (/^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(digits)) spellings.push(digits.replaceAll(",", ""));
if (/^-?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$/.test(digits)) spellings.push(digits.replaceAll(".", "").replace(",", "."));
const values = spellings.map((spelling) => {
  const [top, bottom = "1", more] = spelling.replace(/%$/, "").split("/");
  const value = Number(whole) + (whole.startsWith("-") ? -top : top) / bottom;
  return top && !more ? value / (spelling.endsWith("%") ? 100 : 1) : NaN;
}).filter(Number.isFinite);
const replies = [...this.form.querySelectorAll(".ho-reply")];
const fitting = replies.find(({ dataset }) =>
  values.length ? "other" in dataset || values.some((value) => dataset.low <= value && value <= dataset.high) : "unread" in dataset,
);
for (const reply of replies) reply.hidden = reply !== fitting;
