# The harmony of nzebi_gestural in words of three and four syllables. Every vowel stands once in each
# syllable of the roots of each length.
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

roots: [ibab, egob, ɛbig, agɛg, ɔbɔb, ogub, ubeg, igebɛb, ebɔbig, ɛgigog, abagab, ɔgubeb, obɛbug, ugogɔg]
suffixes: [i, e, ɛ, a, ɔ, o, u]

harmony:
  triggers: [i, u]
  trigger_in: [suffix]
  strengths: {i: 10, u: 10, e: 1, o: 1, ɛ: 10, ɔ: 10, a: 20}
