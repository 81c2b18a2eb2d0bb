// What the server's answers hold.

interface Cursor {
  turn: number;
  moment: number;
}
interface Listing<T> {
  shown: T[];
  count: number;
}

/** A stretch of source in bytes. Code that was made at run time has only a label. */
interface Site {
  label: string;
  file?: number;
  line?: number;
  start?: number;
  end?: number;
}
interface SourceFile {
  path: string;
  name: string;
  builtIn: boolean;
  pieces: [start: number, kind: string, text: string][];
}
interface PlanGraph {
  site: Site;
  states: string[];
  steps: { inputs: number[]; outputs: number[]; body: string[] }[];
}
interface Program {
  title: string;
  caption: { query: string; fails: boolean; loops_after: number | null } | null;
  files: SourceFile[];
  graphs: PlanGraph[];
}

interface Status {
  turns: number;
  ending: string | { stopped: { status: number } } | null;
  live: { pace: "running" | "paused" | "ended"; stop: Cursor | null } | null;
}
interface Survey {
  turns: number;
  width: number;
  buckets: number[][];
}

interface Filter {
  kind: string;
  agent?: string;
  lines?: number[][];
  intention?: number;
  depth?: number;
  belief?: string;
}
interface Row {
  at: Cursor;
  agent: string;
  kind: string;
  text: string;
  depth: number;
  site?: Site;
  tick?: number;
  to?: string;
  performative?: string;
}
interface Found {
  rows: Row[];
  next: Cursor | null;
}

interface Running {
  goal: string | null;
  depth: number;
  plan: Site;
  step: Site;
  text: string | null;
  variables: [name: string, value: string][];
}
interface Strand {
  id: number;
  parent: number | null;
  state: string;
  current: boolean;
  waiting: boolean;
  plans: Running[];
  tokens: number[] | null;
  transition: number | null;
}
interface Belief {
  text: string;
  annotations: string;
  rule: boolean;
}
interface Mind {
  intentions: Listing<Strand>;
  events: Listing<string>;
  mail: Listing<[sender: string, performative: string, content: string]>;
  beliefs: Listing<{ belief: Belief; change: string }>;
}
type Mark = [x: number, y: number, shape: string, ...arguments: string[]];
interface Picture {
  size: [number, number] | null;
  marks: Mark[];
  problem: string | null;
}
interface View {
  tick: number;
  actor: string | null;
  agent: string | null;
  mind: Mind | null;
  agents: Listing<[name: string, state: string]>;
  hasWorld: boolean;
  grid: Picture | null;
}

interface Ground {
  text: string;
  kind: "fact" | "test" | "derived";
  annotations: string | null;
}
interface Argument {
  parent: number | null;
  claim: string;
  rules: string[];
  attack: { kind: string; at: string } | null;
  defeated: boolean;
}
interface Verdict {
  answer: string;
  trees?: { nodes: Argument[]; pruned: boolean }[];
}
interface Answers extends Listing<{ text: string; because: Ground[] }> {
  warning: string | null;
  verdict: Verdict | null;
}
interface Link {
  goal: string;
  intention?: number;
  running?: Running;
  because: Ground[];
  rivals: Listing<{ site: Site; fate: string; reason: string }>;
}
interface Why {
  site: Site | null;
  chain: Link[];
  verdict: Verdict | null;
}

interface Questions {
  program: Program;
  status: Status;
  run: Status;
  pause: Status;
  survey: Survey;
  view: View;
  rows: Found;
  why: Why | null;
  query: Answers;
}
