_target_: phonoprobe.training.speech.Speech
path: null # your recordings, or a language file to synthesise
language: harmony # with no path: the study's 270 words, or suffix_harmony, in synthetic speech
tier: null # cut the recordings by this TextGrid tier
sample_rate: 16000
length: 16384 # samples in a clip, a multiple of 1024
batch_size: 64
too_long: refuse # or skip, crop
unusable: refuse # or skip: broken and silent audio
