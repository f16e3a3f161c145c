openapi: 3.0.3
info:
  title: streetcut
  version: "1"
  description: >
    Splits street photos into classes and instances, refines labels with a dense CRF, and trains models.
    On loopback no login is needed. On any other address, send the token that the server printed.
servers:
  - url: /
security:
  - {}
  - token: []

paths:
  /healthz:
    get:
      tags: [server]
      summary: Check that the server answers. It needs no token.
      responses:
        "200": {description: The word ok., content: {text/plain: {}}}
  /api/v1/openapi.json:
    get:
      tags: [server]
      summary: This description.
      responses:
        "200": {description: An OpenAPI document., content: {application/json: {}}}
  /api/v1/backbone:
    get:
      tags: [server]
      summary: How far the download of the backbone or of Segment Anything is. Both numbers are 0 unless it is going on.
      responses:
        "200":
          description: Bytes.
          content: {application/json: {schema: {type: object, properties: {name: {type: string}, done: {type: integer}, total: {type: integer}}}}}
        default: &error {$ref: "#/components/responses/Error"}

  /api/v1/segment:
    post:
      tags: [photos]
      summary: Segment one photo, and keep it in the history.
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [photo]
              properties:
                photo: &file {type: string, format: binary}
                model: &model {type: string, default: street, description: A model's id.}
                instances: &instances {type: integer, minimum: 0, maximum: 65535, description: How many instances to cut a photo into. 0 finds the number.}
                precise: &precise {type: boolean, default: false, description: Segment Anything redraws each instance.}
                min-score: &minScore {type: number, minimum: 0, maximum: 1, description: "Instances below it are left out. By default the model's threshold, or 0 if instances is given."}
                projection: &projection {type: string, enum: [auto, flat, equirectangular], default: auto, description: auto recognises a 360° panorama.}
      responses: &segmented
        "200": {description: The result., content: {application/json: {schema: {$ref: "#/components/schemas/Segmented"}}}}
        default: *error
  /api/v1/mask:
    post:
      tags: [photos]
      summary: Outline the object in a box or at some points, with Segment Anything. Nothing is kept.
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [photo]
              properties:
                photo: *file
                box: {type: string, description: "x,y,w,h in pixels of the upright photo."}
                point: {type: array, items: {type: string}, description: "x,y on the object."}
                not: {type: array, items: {type: string}, description: "x,y that is not on it."}
                reading: &reading {type: integer, minimum: 0, maximum: 2, description: Another way to read the box or the first point.}
      responses:
        "200": {description: 255 on the object and 0 elsewhere., content: {image/png: {}}}
        default: *error
  /api/v1/photos:
    get:
      tags: [photos]
      summary: A page of the history, newest first.
      parameters: [{name: page, in: query, schema: {type: integer, default: 1}}]
      responses:
        "200": {description: The page., content: {application/json: {schema: {$ref: "#/components/schemas/History"}}}}
        default: *error
  /api/v1/photos/{id}:
    parameters: [&id {$ref: "#/components/parameters/id"}]
    get: {tags: [photos], summary: A photo's result with its corrections., responses: *segmented}
    delete:
      tags: [photos]
      summary: Take a photo out of the history, and delete it unless a batch has it. A data set's photo is deleted with its labels.
      responses: &nothing
        "204": {description: Done.}
        default: *error
  /api/v1/photos/{id}/files/{file}:
    parameters:
      - *id
      - name: file
        in: path
        required: true
        schema: {type: string, enum: [classes.png, instances.png, overlay.jpg, result.json, summary.csv, summary.geojson, coco.json, files.zip, coco.zip, cityscapes.zip]}
    get:
      tags: [photos]
      summary: An export of the result, at the photo's size.
      responses: &download
        "200": {description: The file., content: {"*/*": {}}}
        default: *error
  /api/v1/photos/{id}/instances/{instance}:
    parameters: [*id, {name: instance, in: path, required: true, schema: {type: integer}}]
    get: {tags: [photos], summary: One instance as a transparent PNG., responses: *download}
  /api/v1/photos/{id}/edits:
    parameters: [*id]
    post:
      tags: [photos]
      summary: Correct the result, or undo or redo a correction.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Edit"}}}}
      responses:
        "200": {description: The new state., content: {application/json: {schema: {$ref: "#/components/schemas/State"}}}}
        default: *error
  /api/v1/photos/{id}/prepare:
    parameters: [*id]
    post:
      tags: [photos]
      summary: Do the slow part of the photo's first click now.
      parameters: [{name: ahead, in: query, description: Lets other work go first., schema: {type: boolean}}]
      responses: *nothing
  /api/v1/photos/{id}/dataset:
    parameters: [*id]
    post:
      tags: [photos]
      summary: Add the photo and its result to the data set of this name, which is made if need be.
      requestBody: &named
        required: true
        content: {application/json: {schema: {type: object, required: [name], properties: {name: {type: string, maxLength: 200}}}}}
      responses:
        "200": {description: The data set., content: {application/json: {schema: {$ref: "#/components/schemas/Reference"}}}}
        default: *error
  /api/v1/photos/{id}/view/{part}:
    parameters:
      - *id
      - name: part
        in: path
        required: true
        schema: {type: string, enum: [preview.jpg, thumbnail.jpg, overlay.jpg, state, detail.jpg, detail, spectrum, similarity, embedding.png, fisheye.png]}
    get:
      tags: [photos]
      summary: What the viewer draws. These parts may change between versions.
      parameters:
        - {name: box, in: query, description: "Of a detail: x,y,w,h in the photo.", schema: {type: string}}
        - {name: size, in: query, description: "Of a detail: w,h up to 4096.", schema: {type: string}}
        - {name: x, in: query, description: Of the pixel whose similarity is wanted., schema: {type: integer}}
        - {name: "y", in: query, schema: {type: integer}}
        - &revision {name: revision, in: query, description: "It only makes another address, past a browser's cache.", schema: {type: integer}}
      responses: *download

  /api/v1/crf:
    post:
      tags: [crf]
      summary: Solve a dense CRF on your own unaries.
      description: The options may also be form fields. Without output, the photo is kept in the history. Features, a compatibility, a kernel, and an array in place of the photo need an output.
      parameters:
        - &solver {name: solver, in: query, description: none takes each pixel's least unary., schema: {type: string, enum: [nonconvex, convex, convex-loose, meanfield, none], default: nonconvex}}
        - &start {name: start, in: query, schema: {type: string, enum: [unary, convex], default: unary}}
        - &iterations {name: iterations, in: query, description: "30, or 5 for meanfield.", schema: {type: integer, minimum: 1, maximum: 10000}}
        - &direction {name: direction, in: query, schema: {type: string, enum: [vertex, projection]}}
        - &step {name: step, in: query, description: "exact, diminishing, or a number up to 1.", schema: {type: string, default: exact}}
        - &tolerance {name: tolerance, in: query, description: The relative gap to stop at., schema: {type: number, default: 0.0001}}
        - &bilateral {name: bilateral, in: query, description: "w,σxy,σrgb. By default the model's, or for own unaries 5,13,13 at 1216×368.", schema: {type: string}}
        - &spatial {name: spatial, in: query, description: "w,σxy. By default the model's, or for own unaries 2,2 at 1216×368.", schema: {type: string}}
        - &normalisation {name: normalisation, in: query, schema: {type: string, enum: [symmetric, none], default: symmetric}}
        - &kernel {name: kernel, in: query, description: "Such as w=5,xy=60,rgb=13,f0=0.2. They replace the default kernels.", schema: {type: array, items: {type: string}}}
        - &weaken {name: weaken, in: query, description: Make the unaries coarser and noisy., schema: {type: number, minimum: 0, maximum: 1, default: 0}}
        - &output {name: output, in: query, description: "Answer with a PNG, a .npy or a CSV file.", schema: {type: string, enum: [labels, marginals, trace]}}
        - &unaryKind {name: unary-kind, in: query, schema: {type: string, enum: [probabilities, logits, energies]}}
        - &layout {name: layout, in: query, schema: {type: string, enum: [hwl, lhw]}}
        - &confidence {name: confidence, in: query, description: "Of every pixel of a rough mask. Without it, a mask is doubted only near its edges.", schema: {type: number}}
        - &unknown {name: unknown, in: query, description: "A rough mask's value for no label: a number or #rrggbb.", schema: {type: string}}
        - &labelCount {name: labels, in: query, description: "How many labels there are, if a rough mask does not have them all.", schema: {type: integer, minimum: 2, maximum: 255}}
        - &stretch {name: stretch, in: query, description: Resize unaries of any size and aspect to the photo's., schema: {type: boolean}}
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema: {type: object, required: [photo, unary], properties: {photo: *file, unary: *file, truth: *file, features: *file, compatibility: *file}}
      responses: &solved
        "200":
          description: The report, or the file that output names.
          content: {application/json: {schema: {$ref: "#/components/schemas/Solved"}}, "*/*": {}}
        default: *error
  /api/v1/photos/{id}/crf:
    parameters: [*id]
    get:
      tags: [crf]
      summary: Solve a kept photo's CRF with other options. Its result does not change.
      parameters: [*solver, *start, *iterations, *direction, *step, *tolerance, *bilateral, *spatial, *normalisation, *kernel, *weaken, *output,
        *unaryKind, *layout, *confidence, *unknown, *labelCount, *stretch, # as the links have them; the upload's stay
        {name: pane, in: query, description: Put this and the solver in the file's name., schema: {type: string, enum: [A, B]}}]
      responses: *solved
  /api/v1/photos/{id}/solve:
    parameters: [*id]
    get:
      tags: [crf]
      summary: A WebSocket that follows a solve.
      description: >
        It sends an Iteration for each iterate, then an Outcome with "done": true. An Error is the last
        message of a solve that fails. Closing the socket ends the solve.
      parameters:
        [*solver, *start, *iterations, *direction, *step, *tolerance, *bilateral, *spatial, *normalisation, *kernel, *weaken,
         {name: rounded, in: query, description: "Add the energy of each iterate's rounding, and as floor the sum of the least unaries.", schema: {type: boolean}},
         {name: preview, in: query, description: Send binary frames of the labels too., schema: {type: string, enum: [labels, certainty]}}]
      responses:
        "101": {description: The socket is open., content: {application/json: {schema: {$ref: "#/components/schemas/Iteration"}}}}
        default: *error
  /api/v1/photos/{id}/truth:
    parameters: [*id]
    put:
      tags: [crf]
      summary: Give a photo a ground-truth mask, so that solves report their IoU.
      requestBody: {required: true, content: {multipart/form-data: {schema: {type: object, required: [truth], properties: {truth: *file}}}}}
      responses: *nothing
    delete:
      tags: [crf]
      summary: Take a photo's ground truth away.
      responses: *nothing
  /api/v1/photos/{id}/tune:
    parameters: [*id]
    post:
      tags: [crf]
      summary: Find the kernels that best match the photo's ground truth, from those of the options on.
      parameters: [*solver, *start, *iterations, *direction, *step, *tolerance, *bilateral, *spatial, *normalisation, *kernel, *weaken]
      responses:
        "200":
          description: The kernels, and the mean IoU with them, with those at the start and without a CRF.
          content:
            application/json:
              schema:
                type: object
                properties: {bilateral: {type: string}, spatial: {type: string}, miou: {type: number}, atStart: {type: number}, noCRF: {type: number}, photos: {type: integer}}
        default: *error

  /api/v1/batches:
    get: &list
      tags: [batches]
      summary: All of them, newest first.
      responses:
        "200": {description: The tasks., content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Task"}}}}}
        default: *error
    post:
      tags: [batches]
      summary: Queue many photos.
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                photo: {type: array, items: *file, description: "A photo or a video, whose name may have folders. A .csv, .tsv or .gpx file is tried as metadata."}
                zip: {type: array, items: *file}
                unsent: &unsent {type: string, description: "Files that the client has left out, for the count of what was not read: a.mp4=2&a.txt=1."}
                name: {type: string}
                model: *model
                instances: *instances
                precise: *precise
                min-score: *minScore
                projection: *projection
                metadata: {type: array, items: *file, description: A CSV table or a GPX track that says where the photos were taken.}
                time-offset: {type: string, description: "How far the camera's clock is ahead of the track's: 2h, -90s or +02:00."}
                every: {type: string, default: 2s, description: "How far apart a video's frames are: 2s, 1min, 10m along a track, or none."}
      responses: &created
        "201": {description: The task., content: {application/json: {schema: {$ref: "#/components/schemas/Task"}}}}
        default: *error
  /api/v1/batches/{id}:
    parameters: [*id]
    get: &get
      tags: [batches]
      summary: Its state and summary.
      responses: &task
        "200": {description: The task., content: {application/json: {schema: {$ref: "#/components/schemas/Task"}}}}
        default: *error
    patch: &rename {tags: [batches], summary: Rename it., requestBody: *named, responses: *task}
    delete: &delete {tags: [batches], summary: Delete it and its files., responses: *nothing}
  /api/v1/batches/{id}/pause:
    parameters: [*id]
    post: &pause {tags: [batches], summary: Pause it., responses: *task}
  /api/v1/batches/{id}/resume:
    parameters: [*id]
    post: &resume {tags: [batches], summary: Go on after a pause or a failure., responses: *task}
  /api/v1/batches/{id}/cancel:
    parameters: [*id]
    post: &stop {tags: [batches], summary: End it for good. What is done is kept., responses: *task}
  /api/v1/batches/{id}/events:
    parameters: [*id]
    get: &events
      tags: [batches]
      summary: A WebSocket of its events.
      description: >
        It sends every Event after the given number, follows the task, and ends with
        {"done": true, "state"} once the task has ended.
      parameters: [{name: after, in: query, description: The seq of the last event that the client has., schema: {type: integer, default: 0}}]
      responses:
        "101": {description: The socket is open., content: {application/json: {schema: {$ref: "#/components/schemas/Event"}}}}
        default: *error
  /api/v1/batches/{id}/photos:
    parameters: [*id]
    get:
      tags: [batches]
      summary: A page of its table.
      parameters:
        - {name: sort, in: query, description: "photo, time, share_CLASS, count_CLASS or sky_view_factor; after a minus for descending.", schema: {type: string, default: photo}}
        - {name: failed, in: query, description: Only the photos that failed., schema: {type: boolean}}
        - {name: offset, in: query, schema: {type: integer, default: 0}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 50}}
        - &partOfName {name: name, in: query, description: Only the photos whose name has this in it., schema: {type: string}}
        - &box {name: box, in: query, description: "Only those within west,south,east,north, in degrees.", schema: {type: string}}
        - &figure {name: figure, in: query, description: "share_CLASS, count_CLASS or sky_view_factor.", schema: {type: string, default: share_vegetation}}
        - &min {name: min, in: query, description: Only those whose figure is at least this., schema: {type: number}}
        - &max {name: max, in: query, description: Only those whose figure is at most this., schema: {type: number}}
      responses:
        "200": {description: The rows., content: {application/json: {schema: {$ref: "#/components/schemas/BatchTable"}}}}
        default: *error
  /api/v1/batches/{id}/map:
    parameters: [*id]
    get:
      tags: [batches]
      summary: The photos that are done and have a place, with one figure each.
      parameters: [*partOfName, *box, *figure, *min, *max]
      responses:
        "200":
          description: Columns of one length.
          content:
            application/json:
              schema:
                type: object
                properties:
                  figure: {type: string}
                  numbers: {type: array, items: {type: integer}}
                  longitudes: {type: array, items: {type: number}}
                  latitudes: {type: array, items: {type: number}}
                  values: {type: array, items: {type: number, nullable: true}}
        default: *error
  /api/v1/batches/{id}/hexagons.geojson:
    parameters: [*id]
    get:
      tags: [batches]
      summary: The hexagons that have photos, with their number and the mean of each figure.
      parameters:
        - {name: width, in: query, description: In metres between opposite sides., schema: {type: number, minimum: 5, maximum: 100000, default: 100}}
        - {name: only-figure, in: query, description: "Only the mean of figure, which is quicker.", schema: {type: boolean}}
        - *partOfName
        - *box
        - *figure
        - *min
        - *max
      responses: *download
  /api/v1/batches/{id}/photos/{number}/thumbnail.jpg:
    parameters: [*id, &number {name: number, in: path, required: true, schema: {type: integer}}]
    get: {tags: [batches], summary: A small overlay of one photo., parameters: [*revision], responses: *download}
  /api/v1/batches/{id}/photos/{number}/open:
    parameters: [*id, *number]
    post:
      tags: [batches]
      summary: Put one photo in the history, where it stays when the batch is deleted.
      responses:
        "200": {description: The photo., content: {application/json: {schema: {$ref: "#/components/schemas/Reference"}}}}
        default: *error
  /api/v1/batches/{id}/files/{file}:
    parameters: [*id, {name: file, in: path, required: true, schema: {type: string, enum: [summary.csv, summary.geojson, coco.json, files.zip, coco.zip, cityscapes.zip]}}]
    get: {tags: [batches], summary: An export of the photos that are done., responses: *download}
  /api/v1/batches/{id}/dataset:
    parameters: [*id]
    post:
      tags: [labelling]
      summary: Copy the photos of a batch that has ended into a data set to label.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, properties: {results: {type: boolean, description: Its classes and results come too.}}}}}
      responses: *created

  /api/v1/datasets/unlabelled:
    post:
      tags: [labelling]
      summary: Make a data set of photos to label. Each is then labelled by its edits.
      requestBody: &photos
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                photo: {type: array, items: *file}
                zip: {type: array, items: *file}
                unsent: *unsent
                name: {type: string, description: Only of a new set.}
      responses: *created
  /api/v1/datasets/{id}/photos:
    parameters: [*id]
    get:
      tags: [labelling]
      summary: The photos in the order of work, in which the least sure proposals come first.
      responses:
        "200":
          description: All of them.
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [id, name, progress]
                  properties:
                    id: {type: string}
                    name: {type: string}
                    progress: &progress {type: string, enum: [unlabelled, proposed, started, done]}
                    sure: {type: number, description: "From 0 to 1, the model of its proposal."}
                    revision: {type: integer}
        default: *error
    post: {tags: [labelling], summary: Add more photos., requestBody: *photos, responses: *task}
  /api/v1/datasets/{id}/classes:
    parameters: [*id]
    post:
      tags: [labelling]
      summary: Add a class. The set's summary lists them under labelling.
      requestBody: &class
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string, maxLength: 60}
                color: {type: string, example: "#ff8800"}
                instances: {type: boolean, default: true}
      responses:
        "201": &setClass
          description: The class.
          content:
            application/json:
              schema: {allOf: [{$ref: "#/components/schemas/Class"}, {type: object, required: [id], properties: {id: {type: integer}}}]}
        default: *error
  /api/v1/datasets/{id}/classes/{class}:
    parameters: [*id, {name: class, in: path, required: true, description: Its id., schema: {type: integer}}]
    patch: {tags: [labelling], summary: Change the given fields of a class., requestBody: *class, responses: {"200": *setClass, default: *error}}
    delete: {tags: [labelling], summary: Delete a class. Its pixels become background in every photo., responses: *nothing}
  /api/v1/datasets/{id}/proposals:
    parameters: [*id]
    post:
      tags: [labelling]
      summary: Have a model propose labels for the photos that nobody has worked on.
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {model: *model}}}}}
      responses: *task
  /api/v1/datasets/{id}/files/{file}:
    parameters: [*id, {name: file, in: path, required: true, schema: {type: string, enum: [coco.zip, yolo.zip, masks.zip]}}]
    get: {tags: [labelling], summary: The labelled photos as a data set., responses: *download}

  /api/v1/datasets:
    get: {<<: *list, tags: [datasets]}
    post:
      tags: [datasets]
      summary: Import a zip of labelled photos.
      requestBody: {required: true, content: {multipart/form-data: {schema: {type: object, required: [zip], properties: {zip: *file}}}}}
      responses: *created
  /api/v1/datasets/kitti:
    post:
      tags: [datasets]
      summary: Fetch and import KITTI's semantics set, under CC BY-NC-SA 3.0.
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [acceptLicence], properties: {acceptLicence: {type: boolean}}}}}
      responses: *created
  /api/v1/datasets/{id}:
    parameters: [*id]
    get: {<<: *get, tags: [datasets]}
    patch: {<<: *rename, tags: [datasets]}
    delete: {<<: *delete, tags: [datasets]}
  /api/v1/datasets/{id}/resume: {parameters: [*id], post: {<<: *resume, tags: [datasets]}}
  /api/v1/datasets/{id}/events: {parameters: [*id], get: {<<: *events, tags: [datasets]}}
  /api/v1/datasets/{id}/check:
    parameters: [*id]
    post: {tags: [datasets], summary: Read a folder again after its files have changed., responses: *task}
  /api/v1/datasets/{id}/label:
    parameters: [*id]
    post: {tags: [datasets], summary: "Make a new data set, with masks in place of this one's boxes.", responses: *created}
  /api/v1/datasets/{id}/report:
    parameters: [*id]
    get:
      tags: [datasets]
      summary: What the import found.
      responses:
        "200": {description: The report., content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}}
        default: *error
  /api/v1/datasets/{id}/pictures/{attempt}/{name}:
    parameters: &picturePath
      - *id
      - {name: attempt, in: path, required: true, schema: {type: integer}}
      - {name: name, in: path, required: true, schema: {type: string}}
    get: &picture {tags: [datasets], summary: A picture that its summary or events name as ATTEMPT/NAME., responses: *download}

  /api/v1/runs:
    get: {<<: *list, tags: [runs]}
    post:
      tags: [runs]
      summary: Queue a training run.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/RunSpec"}}}}
      responses: *created
  /api/v1/runs/{id}:
    parameters: [*id]
    get: {<<: *get, tags: [runs]}
    patch: {<<: *rename, tags: [runs]}
    delete: {<<: *delete, tags: [runs]}
  /api/v1/runs/{id}/pause: {parameters: [*id], post: {<<: *pause, tags: [runs]}}
  /api/v1/runs/{id}/resume: {parameters: [*id], post: {<<: *resume, tags: [runs]}}
  /api/v1/runs/{id}/stop: {parameters: [*id], post: {<<: *stop, tags: [runs]}}
  /api/v1/runs/{id}/events: {parameters: [*id], get: {<<: *events, tags: [runs]}}
  /api/v1/runs/{id}/pictures/{attempt}/{name}: {parameters: *picturePath, get: {<<: *picture, tags: [runs]}}
  /api/v1/runs/{id}/curves:
    parameters: [*id]
    get:
      tags: [runs]
      summary: The run with its progress and validation events, thinned for drawing.
      parameters:
        - {name: from, in: query, description: The first step., schema: {type: integer}}
        - {name: to, in: query, description: The last step., schema: {type: integer}}
      responses:
        "200":
          description: The curves.
          content:
            application/json:
              schema:
                type: object
                required: [run, progress, validation]
                properties:
                  run: {$ref: "#/components/schemas/Task"}
                  progress: &curve {type: array, items: {$ref: "#/components/schemas/Event"}}
                  validation: *curve
        default: *error
  /api/v1/runs/{id}/curves.csv:
    parameters: [*id]
    get: {tags: [runs], summary: Every point of the curves., responses: *download}
  /api/v1/runs/{id}/model:
    parameters: [*id]
    post:
      tags: [runs]
      summary: Keep a checkpoint as a model.
      requestBody:
        content: {application/json: {schema: {type: object, properties: {checkpoint: {type: string, enum: [best, last]}, name: {type: string}}}}}
      responses: &kept
        "201": {description: The model., content: {application/json: {schema: {$ref: "#/components/schemas/Model"}}}}
        default: *error

  /api/v1/evaluations:
    get: {<<: *list, tags: [evaluations]}
    post:
      tags: [evaluations]
      summary: Queue the scoring of a model on a data set.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [dataset]
              properties:
                dataset: {type: string, description: "An id, a name, or synthetic."}
                model: *model
                all: {type: boolean, description: "Score every photo, not only the validation photos or those that the model's training held out."}
                test: {type: boolean, description: Score the test photos.}
      responses: *created
  /api/v1/evaluations/{id}:
    parameters: [*id]
    get: {<<: *get, tags: [evaluations]}
    patch: {<<: *rename, tags: [evaluations]}
    delete: {<<: *delete, tags: [evaluations]}
  /api/v1/evaluations/{id}/resume: {parameters: [*id], post: {<<: *resume, tags: [evaluations]}}
  /api/v1/evaluations/{id}/events: {parameters: [*id], get: {<<: *events, tags: [evaluations]}}
  /api/v1/evaluations/{id}/pictures/{attempt}/{name}: {parameters: *picturePath, get: {<<: *picture, tags: [evaluations]}}
  /api/v1/evaluations/{id}/findings:
    parameters: [*id]
    get:
      tags: [evaluations]
      summary: The scores, the precision-recall curves, and the photos from the worst on.
      responses:
        "200": {description: The findings., content: {application/json: {schema: {$ref: "#/components/schemas/Findings"}}}}
        default: *error

  /api/v1/models:
    get:
      tags: [models]
      summary: The embedded model, and then those that were kept.
      responses:
        "200": {description: The models., content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Model"}}}}}
        default: *error
    post:
      tags: [models]
      summary: Add a model that was trained elsewhere.
      requestBody: {required: true, content: {multipart/form-data: {schema: {type: object, required: [model], properties: {model: *file}}}}}
      responses: *kept
  /api/v1/models/{id}:
    parameters: [*id]
    delete:
      tags: [models]
      summary: Delete a model that no task needs.
      responses:
        "200":
          description: Done, and photos that it has segmented can no longer be corrected in every way.
          content: {application/json: {schema: {type: object, properties: {photos: {type: integer}, warning: {type: string}}}}}
        "204": {description: Done.}
        default: *error
  /api/v1/models/{id}/file:
    parameters: [*id]
    get: {tags: [models], summary: The model as a safetensors file., responses: *download}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
  responses:
    Error:
      description: The request failed. A 503 has a Retry-After header.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  schemas:
    Error:
      type: object
      required: [error, status]
      properties: {error: {type: string}, status: {type: integer}}
    Reference: {type: object, required: [id], properties: {id: {type: string}}}
    ByClass: {type: object, additionalProperties: {type: number}, description: Fractions by the name of the class.}
    Links: {type: object, additionalProperties: {type: string}}
    Class:
      type: object
      required: [name, color]
      properties:
        name: {type: string}
        color: &rgb {type: array, items: {type: integer}, minItems: 3, maxItems: 3}
        group: {type: string, description: Set if the class has instances.}
    Result:
      type: object
      required: [instances, shares]
      properties:
        shares: &byClass {$ref: "#/components/schemas/ByClass"}
        projection: {type: string, enum: [equirectangular], description: "Only for a panorama, whose shares are by solid angle."}
        skyViewFactor: &skyView {type: number, description: "Of a panorama: the sky's share of the upper half, weighted for a level surface."}
        instances:
          type: array
          description: By falling score.
          items:
            type: object
            required: [id, class, score, box, area]
            properties:
              id: {type: integer, description: "Its value in instances.png. It stays the same through corrections, so ids may have gaps."}
              class: {type: string}
              score: {type: number}
              box: {type: array, items: {type: integer}, minItems: 4, maxItems: 4, description: "x, y, width and height in pixels."}
              area: {type: integer}
    Segmented:
      allOf:
        - $ref: "#/components/schemas/Result"
        - type: object
          required: [id, name, width, height, links]
          properties:
            id: {type: string}
            name: {type: string}
            width: {type: integer}
            height: {type: integer}
            links: {$ref: "#/components/schemas/Links"}
    History:
      type: object
      required: [photos, page, pages, total]
      properties:
        page: {type: integer}
        pages: {type: integer}
        total: {type: integer}
        photos:
          type: array
          items:
            type: object
            required: [id, name, created]
            properties:
              id: {type: string}
              name: {type: string}
              created: &time {type: string, format: date-time}
              width: {type: integer}
              height: {type: integer}
              ownUnaries: {type: boolean}
              instances: {type: integer}
              corrected: {type: boolean}
              error: {type: string, description: Why it cannot be opened.}
    Edit:
      type: object
      required: [action]
      properties:
        action: {type: string, enum: [click, brush, erase, merge, split, class, delete, precise, threshold, cut, solve, undo, redo, done, reopen]}
        minScore: {type: number, minimum: 0, maximum: 1, description: For threshold.}
        newStep: {type: boolean, description: "For cut and threshold, which otherwise replace a step of their own kind just before."}
        revision: {type: integer, description: Refuses the edit with 409 if the photo has changed since.}
        instances: {type: array, items: {type: integer}, description: "For merge, split, class and delete."}
        class: {type: string, description: "For click, brush and class."}
        points: {type: array, maxItems: 2000, items: {type: array, items: {type: number}, minItems: 2, maxItems: 2}, description: The line of brush or erase in the photo's pixels.}
        radius: {type: number}
        exact: {type: boolean, description: The brush changes only the pixels under it.}
        clicks:
          type: array
          maxItems: 32
          description: For click. All of the object's, in order, in the photo's pixels.
          items: {type: object, required: [x, "y"], properties: {x: {type: number}, "y": {type: number}, outside: {type: boolean}}}
        box: {type: array, items: {type: number}, minItems: 4, maxItems: 4, description: "For click: x, y, width and height around the object."}
        reading: *reading
        refine: {type: boolean, description: "The click redraws the object of the latest step, and begins no new one."}
        quick: {type: boolean, description: The click takes a rough mask of a small object in place of waiting for a closer look.}
        seen: {type: integer, description: The longer side of the part of the photo that the person has zoomed in on.}
        k: {type: integer, description: "For cut: the number of instances, with the corrected ones, which all stay. 0 finds the number."}
        settings: {type: string, description: "For solve: the CRF's options as a query."}
    State:
      description: A result at the working size, which is the photo's own up to 2048×1024 pixels' worth.
      allOf:
        - $ref: "#/components/schemas/Result"
        - type: object
          required: [revision, undo, redo, corrected]
          properties:
            revision: {type: integer}
            undo: {type: string, description: The action that undo would take back; empty if there is none.}
            redo: {type: string}
            corrected: {type: boolean}
            k: {type: integer}
            settings: {type: string}
            issued: {type: integer, description: The latest id that an instance was given.}
            rough: {type: boolean, description: The click would give a better mask without quick.}
            progress: *progress
            classes: {type: array, items: {$ref: "#/components/schemas/Class"}}
            colors: {type: array, items: *rgb}
            masks: {type: string, format: byte, description: For the viewer.}
    Iteration:
      type: object
      required: [iteration, objective, gap, step, seconds]
      properties:
        iteration: {type: integer}
        solver: {type: string}
        objective: {type: number}
        gap: {type: number}
        step: {type: number}
        seconds: {type: number}
        bound: &bound {type: number, nullable: true, description: No labelling has a lower energy.}
        energy: {type: number}
        floor: {type: number}
    Outcome:
      type: object
      required: [energy, bound, iterations, seconds]
      properties:
        energy: {type: number, description: Of the rounded labelling.}
        bound: *bound
        within: {type: number, nullable: true, description: The fraction by which the energy is at most above the best.}
        iterations: {type: integer}
        seconds: {type: number}
        converged: {type: boolean}
        miou: {type: number, description: Against the photo's ground truth.}
        iou: *byClass
    Solved:
      allOf:
        - $ref: "#/components/schemas/Outcome"
        - {type: object, required: [id, links], properties: {id: {type: string}, links: {$ref: "#/components/schemas/Links"}}}
    Task:
      type: object
      required: [id, kind, name, created, spec, summary, state, seq]
      properties:
        id: {type: string}
        kind: {type: string, enum: [batch, dataset, run, evaluation]}
        name: {type: string}
        created: *time
        state: &state {type: string, enum: [queued, running, pausing, paused, stopping, stopped, failed, done]}
        error: {type: string, description: Why it failed.}
        seq: {type: integer, description: Of its latest event.}
        spec: {type: object, description: What was asked for.}
        summary:
          type: object
          description: >
            What there is so far. A batch has photos, done, failed, notes on their places and, while it runs, secondsLeft.
            A data set has layout, training, validation, classes and skipped. A run has its latest
            progress and validation. An evaluation has photos, choice (which photos they are), miou, map and map50.
    Event:
      type: object
      required: [seq, type]
      properties:
        seq: {type: integer, description: From 1 without gaps.}
        type: {type: string, enum: [state, stage, progress, validation]}
        state: *state
        stage: {type: string}
        completed: {type: integer}
        total: {type: integer}
        step: {type: integer}
        seconds: {type: number}
        secondsLeft: {type: number}
        loss: {type: number}
        losses: {type: object, additionalProperties: {type: number}}
        rate: {type: number}
        imagesPerSecond: {type: number}
        validationLoss: {type: number}
        miou: {type: number}
        map: {type: number, nullable: true}
        map50: {type: number, nullable: true}
    BatchTable:
      type: object
      required: [classes, total, photos]
      properties:
        classes: &classes {type: array, items: {$ref: "#/components/schemas/Class"}}
        total: {type: integer, description: Photos on all pages.}
        photos:
          type: array
          items:
            type: object
            required: [id, number, name, state]
            properties:
              id: {type: string, description: For the calls under /photos.}
              number: {type: integer}
              name: {type: string}
              state: {type: string, enum: [queued, done, failed]}
              error: {type: string}
              revision: {type: integer, description: It grows with every change to the result.}
              width: {type: integer}
              height: {type: integer}
              time: {type: string, description: As the camera's clock showed it.}
              latitude: {type: number}
              longitude: {type: number}
              heading: {type: number, description: Degrees clockwise from north.}
              projection: {type: string, enum: [flat, equirectangular]}
              skyViewFactor: *skyView
              shares: *byClass
              counts: {type: object, additionalProperties: {type: integer}, description: Of the classes that have any instance.}
              corrected: {type: boolean}
    Report:
      type: object
      required: [layout, photos, training, validation, classes]
      properties:
        layout: {type: string}
        photos: {type: integer}
        training: {type: integer}
        validation: {type: integer}
        boxed: {type: integer, description: Photos that have boxes in place of masks. They are counted nowhere else.}
        origins: {type: object, additionalProperties: {type: integer}, description: "How many labels a model or a person made, if the set says."}
        voidPixels: {type: integer}
        classes:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/Class"
              - {type: object, properties: {photos: {type: integer}, pixels: {type: integer}, instances: {type: integer}}}
        skipped: {type: array, nullable: true, items: {type: object, properties: {name: {type: string}, reason: {type: string}}}}
    RunSpec:
      type: object
      required: [datasets]
      properties:
        datasets: {type: array, minItems: 1, maxItems: 32, items: {type: string}, description: "Ids, names, or synthetic."}
        name: {type: string}
        preset: {type: string, enum: [default, fine, thesis]}
        from: {type: string, description: "The starting model's id, or random. By default street, or random for the thesis preset."}
        steps: {type: integer, maximum: 10000000}
        seed: {type: integer, minimum: 0}
        optimiser: {type: string, enum: [muon, adamw, sgd]}
        rate: {type: number}
        views: {type: integer, maximum: 1000000}
        classes: {type: string, enum: [all, own, street], default: all, description: "all: the data sets' and the starting model's. own: the data sets'. street: the 19 of Cityscapes."}
        propose: {type: boolean, description: "Keeps the finished model, and has it propose labels in the first data set."}
    Findings:
      type: object
      required: [classes, scores, curves, photos]
      properties:
        classes: *classes
        scores:
          type: object
          properties: {miou: {type: number}, iou: *byClass, map: {type: number}, map50: {type: number}, ap: *byClass, ap50: *byClass}
        curves: {type: object, description: "By class, a list of {threshold, points}."}
        photos: {type: array, items: {type: object, properties: {name: {type: string}, miou: {type: number}, map: {type: number}, score: {type: number}}}}
    Model:
      type: object
      required: [id, name, architecture, classes]
      properties:
        id: {type: string}
        name: {type: string}
        created: *time
        architecture: {type: string, enum: [default, thesis]}
        classes: *classes
        kernels: {type: object, description: The CRF's settings.}
        backbone: {type: object, description: "The width, the depth and the sha256 of the one that it was trained on."}
        objectPenalty: {type: number, description: What is added to the energy of every class that has instances.}
        seatRiders: {type: boolean, description: A person whose box sits on a cycle's becomes a rider.}
        terms: {type: string, description: Of use.}
        photos: {type: integer, description: "In the list: how many photos it has segmented."}
        run: {type: string}
        step: {type: integer}
