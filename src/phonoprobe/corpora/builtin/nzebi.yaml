# Stepwise height harmony modelled on Nzebi, after Smith, O'Hara, Rosen and Smolensky (2021).
# Constriction degrees are in millimetres; a negative one is a tight closure.
articulators: # and where each rests
  lip: 5
  tongue_body: 10

vowels:
  i: {tongue_body: 4}
  e: {tongue_body: 8}
  ɛ: {tongue_body: 12}
  a: {tongue_body: 16}
  ɔ: {tongue_body: 12}
  o: {tongue_body: 8}
  u: {tongue_body: 4}

consonants:
  b: {lip: -2}
  g: {tongue_body: -2}

roots: [b, g, ib, ig, eb, eg, ɛb, ɛg, ab, ag, ɔb, ɔg, ob, og, ub, ug]
suffixes: [i, e, ɛ, a, ɔ, o, u]

# Before a suffix with a trigger, root vowels change.
harmony:
  triggers: [i, u]
  changes: {e: i, ɛ: e, a: ɛ, ɔ: o, o: u}
