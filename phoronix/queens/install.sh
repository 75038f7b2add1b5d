#!/bin/sh
# The suite runs this in the test's own folder, which is also HOME. It takes the `queens` that is on the PATH.

if ! cp "$(command -v queens)" queens-program; then
    echo "install queens first, and put it on the PATH" >&2
    echo 2 >~/install-exit-status
    exit 2
fi
echo 0 >~/install-exit-status

cat >queens <<'END'
#!/bin/sh
./queens-program score --quiet --format json "$@" >score.json
echo $? >~/test-exit-status
for key in single multi; do
    sed -n "s/.*\"$key\":\([0-9]*\).*/$key: \1/p" score.json
done >"$LOG_FILE"
END
chmod +x queens
