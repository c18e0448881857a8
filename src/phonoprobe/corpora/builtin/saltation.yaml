# Nzebi, except that ɛ and ɔ rise two steps, past e and o, which stay. The two languages have the same
# trajectories, and differ only in which of the mid-vowel roots has which.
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

harmony:
  triggers: [i, u]
  changes: {ɛ: i, ɔ: u, a: ɛ}
