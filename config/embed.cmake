# Writes OUTPUT, a C file that defines NAME_FILES and NAME_FILE_COUNT as HEADER declares them, from FILES (relative to ROOT).
set(arrays "")
set(rows "")
set(count 0)
foreach(file IN LISTS FILES)
    file(READ "${ROOT}/${file}" hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND arrays "static const uint8_t FILE_${count}[] = {${bytes}};\n")
    string(APPEND rows "    {\"${file}\", {FILE_${count}, sizeof FILE_${count}}},\n")
    math(EXPR count "${count} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"${HEADER}\"

${arrays}
const BundleFile ${NAME}_FILES[] = {
${rows}};
const uint32_t ${NAME}_FILE_COUNT = ${count};
")
