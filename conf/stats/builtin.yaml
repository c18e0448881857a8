engine: builtin # mixed models without R
