_target_: phonoprobe.training.words.Words
path: null # a language file or a table of words; null is the built-in Nzebi
