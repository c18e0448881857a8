# Who transcribes a generator's outputs. With no corpus, the annotator of the built-in voice.
corpus: ${oc.select:data.path,null} # one word in each recording, in the voice that the model learned
lexicon: null # the corpus's item_id and segments
language: null # null is the one that the model was trained on, or else the harmony study's
