// Names the module's import to Emscripten's linker. src/replica/engine.ts supplies it.
mergeInto(LibraryManager.library, { pawlBeforeStep: function () {} });
