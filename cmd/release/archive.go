package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"time"
)

type file struct {
	name string
	mode fs.FileMode
	data []byte
}

// An archive unpacks into one folder, and tells nothing of the machine that made it.
type archive struct {
	folder   string
	modified time.Time
	files    []file
}

func (a archive) tarball() ([]byte, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressor)
	for _, f := range a.files {
		err := w.WriteHeader(&tar.Header{Name: a.folder + "/" + f.name, Mode: int64(f.mode), Size: int64(len(f.data)), ModTime: a.modified})
		if err == nil {
			_, err = w.Write(f.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := errors.Join(w.Close(), compressor.Close())
	return packed.Bytes(), err
}

func (a archive) zip() ([]byte, error) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, f := range a.files {
		entry, err := w.CreateHeader(&zip.FileHeader{Name: a.folder + "/" + f.name, Method: zip.Deflate, Modified: a.modified})
		if err == nil {
			_, err = entry.Write(f.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return packed.Bytes(), err
}
