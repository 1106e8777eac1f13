import { createInterface } from "node:readline";

for await (const line of createInterface({ input: process.stdin })) {
  const [name, event] = line.split("\t");
  const unit = await import(`./${name}/sample.js`);
  if (event === undefined) {
    const sent = [];
    unit.write({ publish: (_subject, data) => sent.push(data) });
    console.log(sent.join("\t"));
    continue;
  }
  try {
    unit.read(event);
    console.log("ok");
  } catch (refusal) {
    console.log(refusal.name);
  }
}
