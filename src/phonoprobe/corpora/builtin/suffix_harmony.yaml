# An artificial language on the pattern of Turkish. A suffix agrees with its root in frontness, and its
# first consonant is devoiced after a voiceless one: lin, lin-dɛ, lin-im; mus, mus-tɑ, mus-um.
segments: # and their features
  i: [vowel, front]
  ɛ: [vowel, front]
  u: [vowel]
  ɑ: [vowel]
  p: [voiceless]
  t: [voiceless]
  f: [voiceless]
  s: [voiceless]
  ʃ: [voiceless]
  b: []
  d: []
  v: []
  z: []
  m: []
  n: []
  l: []
  ɹ: []

roots: [
  lin, nis, ɹiʃ, pil, tif, fin, sil, biz, dis, vin, zif, miʃ, ʃin, tiz, bil,
  lɛs, nɛf, ɹɛn, pɛʃ, tɛl, fɛz, sɛn, bɛf, dɛn, vɛʃ, zɛl, mɛs, ʃɛl, pɛz, mɛn,
  luf, nun, ɹus, puz, tun, ful, suf, buʃ, dul, vus, zun, mus, ʃuz, pun, ɹul,
  lɑn, nɑʃ, ɹɑz, pɑf, tɑs, fɑn, sɑl, bɑn, dɑʃ, vɑl, zɑs, mɑl, ʃɑf, dɑz, nɑl,
]
suffixes: [∅, dɛ, im]

harmony:
  feature: front
  direction: progressive
  triggers: [u, ɑ]
  changes: {i: u, ɛ: ɑ}

local_rule:
  in: affix
  changes: {d: t}
  beside: [voiceless]
