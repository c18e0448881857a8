# English words of one or two syllables, from the segments of the ten digits.
segments:
  i: [vowel, front]
  ɪ: [vowel, front]
  ɛ: [vowel, front]
  eɪ: [vowel, front]
  aɪ: [vowel]
  ʌ: [vowel]
  ə: [vowel]
  ɔ: [vowel]
  oʊ: [vowel]
  u: [vowel]
  t: [consonant]
  k: [consonant]
  f: [consonant]
  θ: [consonant]
  s: [consonant]
  v: [consonant]
  z: [consonant]
  n: [consonant]
  ɹ: [consonant]
  w: [consonant]

slots:
  onset: [consonant]
  liquid: [ɹ]
  vowel: [vowel]
  coda: [consonant]
  appendix: [s]
  second_vowel: [vowel]
  second_coda: [consonant]

shapes:
  - (onset (liquid)) vowel (coda (appendix))
  - onset vowel coda second_vowel (second_coda)

labels:
  front: {slot: vowel, is: [front]}
  disyllabic: {has: second_vowel}

cues:
  front: f2
