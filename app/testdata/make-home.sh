#!/usr/bin/env bash
# make-home.sh STREETCUT OUT.zip [POSTGRES_URL]
#
# Has a released binary fill a home folder, and zips it with what that binary then answers. With the URL
# of an empty database, the zip has a dump of it too. Needs curl, jq, STREETCUT_BACKBONE and STREETCUT_PYTHON.
set -euo pipefail
streetcut=$(realpath "$1") out=$(realpath -m "$2")
export STREETCUT_DATABASE=${3:-} STREETCUT_HOME=home
cd "$(mktemp -d)"

serve() {
  coproc server { exec "$streetcut" serve --addr 127.0.0.1:0; }
  read -r _ _ _ link <&"${server[0]}"
}
quit() { local pid=$server_PID; kill "$pid"; wait "$pid"; }
api() { curl -fsS "${link}api/v1/$1" "${@:2}"; }
make() { api "$@" | jq -r .id; }
await() { until api "$1" | jq -e "$2" >/dev/null; do sleep 0.05; done; }
edit() { api "photos/$1/edits" -d "{$2}" >/dev/null; }
open() { make "batches/$1/photos/$2/open" -X POST; }
paint='"action": "brush", "class": "person", "points": [[30, 40], [30, 90]], "radius": 8, "exact": true'
truck='"action": "class", "instances": [1], "class": "truck"'

serve
curl -fsS "${link}example.png" -o example.png
api models/street/file -o default.safetensors
"$streetcut" train synthetic --home scratch --preset thesis --steps 2 --views 1 --out thesis.safetensors
"$STREETCUT_PYTHON" - <<'PYTHON'
import json
import numpy as np
from PIL import Image

photo = Image.open("example.png").convert("RGB")
exif = Image.Exif()
exif[0x8769] = {0x9003: "2024:05:06 07:08:09"}
exif[0x8825] = {1: "S", 2: (33.0, 51.0, 36.0), 3: "E", 4: (151.0, 12.0, 0.0)}
small = photo.resize((480, 480 * photo.height // photo.width))
small.save("small.jpg", exif=exif)
small.transpose(Image.Transpose.FLIP_LEFT_RIGHT).save("mirrored.jpg")
large = Image.new("RGB", (2700, 900), "grey")  # past the working size, and mostly flat, to pack well
large.paste(small, (1100, 400))
large.save("large.jpg")
mask = np.zeros(small.size[::-1], np.uint8)
mask[:40], mask[60:, 100:300] = 3, 7
Image.fromarray(mask).save("mask.png")
Image.fromarray(np.roll(mask, 9, 1)).save("truth.png")

for preset in "default", "thesis":  # with weights of 0 but for the classes' biases, a model packs to almost nothing
    data = bytearray(open(f"{preset}.safetensors", "rb").read())
    start = 8 + int.from_bytes(data[:8], "little")
    for name, tensor in json.loads(data[8:start]).items():
        if name not in ("__metadata__", "context.classes.bias"):
            first, last = tensor["data_offsets"]
            data[start + first : start + last] = bytes(last - first)
    open(f"{preset}.safetensors", "wb").write(data)
PYTHON

corrected=$(make segment -F photo=@small.jpg)
for step in "$paint" '"action": "merge", "instances": [1, 2]' '"action": "class", "instances": [1], "class": "truck"' \
  '"action": "split", "instances": [3]' '"action": "delete", "instances": [4]' '"action": "cut", "k": 4' '"action": "undo"'; do
  edit "$corrected" "$step"
done
own=$(make crf -F photo=@small.jpg -F unary=@mask.png -F truth=@truth.png -F confidence=0.8 -F bilateral=2,9,9)
set=$(make "photos/$corrected/dataset" -d '{"name": "Mine"}')
await "datasets/$set" '.state == "done"'

# Its rows: large and corrected; a failure; corrected and gone from the history; untouched; opened; and corrected unseen.
batch=$(make batches -F name=Walk -F 'photo=@large.jpg;filename=a/1.jpg' -F 'photo=@/dev/null;filename=a/2.jpg' \
  -F 'photo=@small.jpg;filename=a/3.jpg' -F 'photo=@mirrored.jpg;filename=a/3.png' \
  -F 'photo=@large.jpg;filename=b/5.jpg' -F 'photo=@large.jpg;filename=b/6.jpg')
await "batches/$batch" '.state == "done"'
large=$(open "$batch" 1) gone=$(open "$batch" 3) opened=$(open "$batch" 5) unseen=$(open "$batch" 6)
edit "$large" "$truck"
edit "$gone" "$paint"
api "photos/$gone" -X DELETE
edit "$unseen" "$truck"

deleted=$(make batches -F photo=@mirrored.jpg)
await "batches/$deleted" '.state == "done"'
orphan=$(open "$deleted" 1)
api "batches/$deleted" -X DELETE

paused=$(make batches -F name=Paused -Fphoto=@small.jpg\;filename={1..9}.jpg)
await "batches/$paused" '.summary.done > 0'
api "batches/$paused/pause" -X POST >/dev/null
await "batches/$paused" '.state == "paused"'

runs=()
for preset in default thesis; do
  from=$(make models -F "model=@$preset.safetensors")
  run=$(make runs -d "{\"name\": \"$preset\", \"datasets\": [\"Mine\"], \"from\": \"$from\", \"steps\": 400, \"views\": 1}")
  await "runs/$run" '.summary.progress.step > 0'
  api "runs/$run/pause" -X POST >/dev/null
  await "runs/$run" '.state == "paused"'
  api "runs/$run/model" -d "{\"checkpoint\": \"last\", \"name\": \"Kept $preset\"}" >/dev/null
  runs+=("$run")
done
quit

mkdir -p zip/answers
rm -r home/features
cp -r home zip/
if [ -n "$STREETCUT_DATABASE" ]; then
  pg_dump --inserts --no-owner "$STREETCUT_DATABASE" | sed -E '/^(--|\\|SET |SELECT pg_catalog.set_config)/d; s/public\.//g' >zip/database.sql
fi

# Line N of calls.txt is a path and perhaps a body, and answers/N is its answer.
n=0
record() {
  echo "$1 ${2:-}" >>zip/calls.txt
  api "$1" ${2:+-d "$2"} -o "zip/answers/$((++n))"
}
serve
for path in photos batches datasets runs models "datasets/$set/report" "photos/$own/crf?solver=none&output=labels" "photos/$own/crf?solver=none"; do
  record "$path"
done
for id in "$batch" "$paused"; do
  for path in photos 'photos?sort=-share_truck' 'photos?sort=count_person' 'photos?sort=-time' files/{summary.csv,coco.json,files.zip,cityscapes.zip}; do
    record "batches/$id/$path"
  done
done
for id in "${runs[@]}"; do record "runs/$id/curves.csv"; done
for id in "$corrected" "$large" "$orphan" "$unseen"; do
  for path in '' /view/state /files/coco.zip; do record "photos/$id$path"; done
done
record "photos/$opened/view/thumbnail.jpg"
for action in redo undo undo undo undo undo undo; do record "photos/$corrected/edits" "{\"action\": \"$action\"}"; done
record "photos/$large/edits" '{"action": "undo"}'
record "batches/$batch/photos?limit=1"
quit

rm -f "$out"
cd zip && "$STREETCUT_PYTHON" -m zipfile -c "$out" ./*
