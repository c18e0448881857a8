# Nzebi's raising, derived by blending as in Figures 4 to 6 of Smith, O'Hara, Rosen and Smolensky (2021).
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

# The gesture of a high suffix vowel starts early. The paper's text gives strengths only beside the
# trigger's: lower for e and o, equal for ɛ and ɔ, and twice for a.
harmony:
  triggers: [i, u]
  strengths: {i: 10, u: 10, e: 1, o: 1, ɛ: 10, ɔ: 10, a: 20}
