# The spoken language of Beguš's harmony study: all that may be heard in it, which is more than is legal.
segments: # and their features
  i: [vowel, front]
  ɛ: [vowel, front]
  ɑ: [vowel, back]
  ɔ: [vowel, back]
  u: [vowel, back]
  ə: [vowel]
  pʰ: [consonant, obstruent]
  tʰ: [consonant, obstruent]
  f: [consonant, obstruent]
  s: [consonant, obstruent]
  b: [consonant, obstruent, voiced]
  d: [consonant, obstruent, voiced]
  v: [consonant, obstruent, voiced]
  z: [consonant, obstruent, voiced]
  m: [consonant, voiced, nasal]
  n: [consonant, voiced, nasal]
  l: [consonant, voiced]
  ɹ: [consonant, voiced]
  j: [consonant, voiced]
  w: [consonant, voiced]

slots: # the features or segments that may fill each
  prefix_vowel: [front, back]
  prefix_nasal: [nasal]
  c1: [consonant]
  v2: [front, back]
  c3: [consonant]
  v4: [vowel]
  c5: [consonant]

shapes: # what stands in parentheses may be absent
  - (prefix_vowel (prefix_nasal)) c1 v2 (c3 (v4 (c5)))

labels:
  prefixed: {has: prefix_vowel}
  prefix: {spells: {prefix_vowel: V, prefix_nasal: N}}
  v2_front: {slot: v2, is: [front]}
  c1: {slot: c1}
  harmonic: {slot: prefix_vowel, is: [front], same_as: v2}
  voiced_after_prefix: {slot: c1, is: [voiced, obstruent], if: prefix_vowel}

study: # what the probes count
  affixed: prefixed
  affix: prefix
  trigger: v2_front
  harmonic: harmonic
  local_error: voiced_after_prefix
  local_context: {slot: c1, is: [obstruent], if: prefix_vowel}
  banned: # besides a shape that no training word has, and the local error
    nasal_c1: {slot: c1, is: [nasal]}
    obstruent_c3: {slot: c3, is: [obstruent], but: [s]}

cues: # what Praat measures to check a feature
  front: f2
  voiced: voicing

spellings: # that a listener may type
  {p: pʰ, t: tʰ, ph: pʰ, th: tʰ, r: ɹ, y: j, a: ɑ, A: ɑ, e: ɛ, E: ɛ, o: ɔ, O: ɔ, "@": ə}

espeak:
  stress: v2
  names: {i: "i:", ɛ: E, ɑ: "A:", ɔ: "O:", u: "u:", ə: "@", pʰ: p, tʰ: t, ɹ: r} # where they are not the segment
