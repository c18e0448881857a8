_target_: phonoprobe.training.words.Words
language: nzebi # or nzebi_gestural, saltation, long_words
path: null # your own language file or table of words, in its place
held_out: 0 # the share of words that each seed is not trained on
