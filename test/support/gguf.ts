// A model that llama.cpp really runs, in a few kilobytes. It has no attention: each token only picks the next.
const [U32, F32, BOOL, STRING, ARRAY, I32] = [4, 6, 7, 8, 9, 5];
const [NORMAL, UNKNOWN, CONTROL, BYTE] = [1, 2, 3, 6];
const WIDTH = 32;

const u32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const f32 = (value) => Buffer.from(Float32Array.of(value).buffer);
const text = (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const ENCODERS = { [U32]: u32, [I32]: u32, [F32]: f32, [STRING]: text, [BOOL]: (value) => Buffer.of(Number(value)) };
const padded = (bytes) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 31)]);

function encode(fields, tensors) {
  const pairs = fields.flatMap(([key, type, value]) =>
    Array.isArray(value)
      ? [text(key), u32(ARRAY), u32(type), u64(value.length), ...value.map((each) => ENCODERS[type](each))]
      : [text(key), u32(type), ENCODERS[type](value)],
  );
  const index = [];
  let data = Buffer.alloc(0);
  for (const [name, shape, valueAt] of tensors) {
    const [columns, rows = 1] = shape;
    const values = Float32Array.from({ length: columns * rows }, (_, at) =>
      valueAt(Math.floor(at / columns), at % columns),
    );
    index.push(text(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(data.length));
    data = padded(Buffer.concat([data, Buffer.from(values.buffer)]));
  }
  const head = [Buffer.from('GGUF'), u32(3), u64(tensors.length), u64(fields.length), ...pairs, ...index];
  return Buffer.concat([padded(Buffer.concat(head)), data]);
}

const TEMPLATE = `{% for m in messages %}{{ '<reply>' if m.role == 'assistant' else '<' + m.role + '>' }}{{ m.content }}</s>{% endfor %}{% if add_generation_prompt %}<reply>{% endif %}`;

/** It answers a message by starting a call, and a result with "All done". The rest of the call is the grammar's work. */
const CALLER = { '<reply>': '||call:', '\n': 'All', All: '▁done', '▁done': '</s>' };
// Where the grammar leaves a choice.
const LIKINGS = ['list', 'null', '"', '}', '▁'];

export function tinyModel({ next = CALLER, contextTokens = 8192, isEmbedding = false } = {}) {
  const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`);
  const spelt = (word) => (word === '\n' ? '<0x0A>' : word);
  const controls = ['<s>', '</s>', '<reply>'];
  const words = [...LIKINGS, ...Object.entries(next).flat().map(spelt)];
  const tokens = [...new Set(['<unk>', ...controls, ...bytes, ...words])];
  const typeOf = (token) =>
    token === '<unk>' ? UNKNOWN : controls.includes(token) ? CONTROL : bytes.includes(token) ? BYTE : NORMAL;
  const states = Object.keys(next).map(spelt);
  const stateOf = (row) => (isEmbedding ? row % WIDTH : states.indexOf(tokens[row]) + 1);
  const liking = (token) => (LIKINGS.includes(token) ? 3 * (LIKINGS.length - LIKINGS.indexOf(token)) : 0);
  const score = (row, state) => (Object.values(next)[state - 1] === tokens[row] ? 30 : liking(tokens[row]));
  const matrices = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
  return encode(
    [
      ['general.architecture', STRING, 'llama'],
      ['llama.context_length', U32, contextTokens],
      ['llama.embedding_length', U32, WIDTH],
      ['llama.feed_forward_length', U32, WIDTH],
      ['llama.block_count', U32, 1],
      ['llama.attention.head_count', U32, 1],
      ['llama.attention.layer_norm_rms_epsilon', F32, 1e-5],
      ...(isEmbedding ? [['llama.pooling_type', U32, 1]] : []),
      ['tokenizer.ggml.model', STRING, 'llama'],
      ['tokenizer.ggml.tokens', STRING, tokens],
      ['tokenizer.ggml.scores', F32, tokens.map(() => 0)],
      ['tokenizer.ggml.token_type', I32, tokens.map(typeOf)],
      ['tokenizer.ggml.add_space_prefix', BOOL, false],
      ['tokenizer.chat_template', STRING, TEMPLATE],
    ],
    [
      ['token_embd', [WIDTH, tokens.length], (row, column) => Number(column === stateOf(row))],
      ['output', [WIDTH, tokens.length], score],
      ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => [name, [WIDTH], () => 1]),
      ...matrices.map((name) => [`blk.0.${name}`, [WIDTH, WIDTH], () => 0]),
    ],
  );
}
