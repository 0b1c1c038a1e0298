/* ccache preprocesses a source every time if one of its headers holds the word __TIME__. */
