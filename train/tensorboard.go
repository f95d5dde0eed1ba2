package train

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math"
	"math/bits"
	"os"
	"path/filepath"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/gestalt/gestalt/train/runs"
)

// The field numbers of TensorBoard's event.proto and summary.proto.
const (
	eventTime, eventStep, eventVersion, eventSummary, eventSession protowire.Number = 1, 2, 3, 5, 7

	summaryValue, valueTag, valueNumber protowire.Number = 1, 1, 2
	sessionStatus, statusStart                           = 1, 1
)

// eventsName sorts by time, the order in which TensorBoard reads a folder's files.
const eventsName = "events.out.tfevents.%v.gestalt"

// An eventFile is a TensorBoard log, with a scalar "stage/split/metric" for each curve.
type eventFile struct {
	*os.File
	began time.Time
}

// replaceEvents starts a new file with the records so far. A TensorBoard that is
// already watching would not notice the old one being cut short.
func replaceEvents(folder string, began time.Time, records runs.Records) (*eventFile, error) {
	stale, err := fs.Glob(os.DirFS(folder), fmt.Sprintf(eventsName, "*"))
	for _, name := range stale {
		err = errors.Join(err, os.Remove(filepath.Join(folder, name)))
	}
	if err != nil {
		return nil, err
	}
	file, err := os.Create(filepath.Join(folder, fmt.Sprintf(eventsName, time.Now().UnixNano())))
	if err != nil {
		return nil, err
	}
	f := &eventFile{file, began}
	data := f.appendEvent(nil, runs.Record{}, eventVersion, []byte("brain.Event:2"))
	data = f.appendEvent(data, runs.Record{}, eventSession, appendVarint(nil, sessionStatus, statusStart)) // drops what it has read before
	for _, r := range records {
		data = f.appendEvent(data, r, eventSummary, summary(r))
	}
	if _, err := file.Write(data); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return f, nil
}

func (f *eventFile) add(r runs.Record) error {
	_, err := f.Write(f.appendEvent(nil, r, eventSummary, summary(r)))
	return err
}

func summary(r runs.Record) (message []byte) {
	for _, name := range r.Metrics.Names() {
		value := appendBytes(nil, valueTag, []byte(r.Stage+"/"+r.Split+"/"+name))
		value = protowire.AppendFixed32(protowire.AppendTag(value, valueNumber, protowire.Fixed32Type), math.Float32bits(float32(r.Metrics[name])))
		message = appendBytes(message, summaryValue, value)
	}
	return message
}

// appendEvent appends an event at r's time and step, as a TFRecord: its length
// and then its bytes, each with a checksum.
func (f *eventFile) appendEvent(data []byte, r runs.Record, field protowire.Number, content []byte) []byte {
	seconds := float64(f.began.UnixMilli())/1000 + r.Seconds
	event := protowire.AppendFixed64(protowire.AppendTag(nil, eventTime, protowire.Fixed64Type), math.Float64bits(seconds))
	event = appendBytes(appendVarint(event, eventStep, uint64(r.Step)), field, content)
	for _, part := range [][]byte{binary.LittleEndian.AppendUint64(nil, uint64(len(event))), event} {
		masked := bits.RotateLeft32(crc32.Checksum(part, crc32.MakeTable(crc32.Castagnoli)), -15) + 0xa282ead8
		data = binary.LittleEndian.AppendUint32(append(data, part...), masked)
	}
	return data
}

func appendBytes(message []byte, field protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, field, protowire.BytesType), content)
}

func appendVarint(message []byte, field protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(message, field, protowire.VarintType), value)
}
