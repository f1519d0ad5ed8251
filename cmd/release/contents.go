package main

import (
	"errors"
	"strings"
)

// binaryStage takes the place of the Dockerfile's first stage, since an archive
// has the program and not its source.
const binaryStage = `ARG BASE_IMAGE=docker.io/library/alpine:3

FROM ${BASE_IMAGE} AS build
RUN mkdir -p /owned/data /image/tmp && chmod 700 /owned/data && chmod 1777 /image/tmp
COPY fallible /image/usr/local/bin/fallible
`

// contents returns the files of a platform's archive. What deploys the program is
// for Linux alone.
func contents(platform string, program file, documents []file) ([]file, error) {
	const lastStage = "\nFROM scratch\n"
	files, linux := []file{program}, strings.HasPrefix(platform, "linux/")
	for _, f := range documents {
		switch {
		case !linux && (f.name == "Dockerfile" || strings.HasPrefix(f.name, "deploy/")):
		case f.name == "Dockerfile":
			_, rest, found := strings.Cut(string(f.data), lastStage)
			if !found {
				return nil, errors.New("the Dockerfile's last stage must be FROM scratch")
			}
			files = append(files,
				file{f.name, f.mode, []byte(binaryStage + lastStage + rest)},
				file{".dockerignore", f.mode, []byte("# Never a ticket, a roster or a data folder.\n*\n!fallible\n")})
		default:
			files = append(files, f)
		}
	}
	return files, nil
}
