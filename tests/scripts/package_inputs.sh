#!/usr/bin/env bash
# Writes the files that package_use.sh opens, with the environment's tools. Argument: a folder.
set -euo pipefail
mkdir -p "$1"
cd "$1"

{
  printf 'ncols 16\nnrows 16\nxllcorner 382000\nyllcorner 6354000\ncellsize 10\n'
  for row in {1..16}; do seq -s ' ' "$row" $((row + 15)); done
} >slope.asc
gdal_translate -q -ot Float32 -a_srs EPSG:32756 slope.asc slope.tif
gdal_translate -q -of netCDF slope.tif slope.nc
ffmpeg -v error -y -f lavfi -i color=blue:s=64x48 -frames:v 1 blue.jpg

# A red page. A yellow I, in a font that is not embedded, covers its middle. A Japanese letter needs Poppler's tables.
cat >red.pdf <<'PDF'
%PDF-1.4
1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
2 0 obj << /Type /Pages /Kids [3 0 R] /Count 1 >> endobj
3 0 obj << /Type /Page /Parent 2 0 R /MediaBox [0 0 400 300] /Contents 4 0 R /Resources << /Font <<
  /Latin << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>
  /Japanese << /Type /Font /Subtype /Type0 /BaseFont /Gothic /Encoding /90ms-RKSJ-H /DescendantFonts [<<
    /Type /Font /Subtype /CIDFontType2 /BaseFont /Gothic /FontDescriptor << /FontName /Gothic /Flags 4 >>
    /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>] >> >> >> >> endobj
4 0 obj << /Length 98 >> stream
1 0 0 rg 0 0 400 300 re f 1 1 0 rg BT /Latin 1000 Tf 61 -200 Td (I) Tj /Japanese 9 Tf <82A0> Tj ET
endstream endobj
trailer << /Root 1 0 R /Size 5 >>
PDF
printf 'format = 1\nlecture = "Slides"\n[[steps]]\npdf = "red.pdf"\npage = 1\n[[steps]]\nimage = "blue.jpg"\n' >slides.toml

cat >headers.toml <<'SCENE'
format = 1
simulation = "kernel"

[parameters]
buffers = "float sums[1] = 0"
launch = "add<<<1, 32>>>(sums)"
expect = "sums = 496"
time_limit = 20
code = '''
#include <cooperative_groups.h>
#include <cub/warp/warp_reduce.cuh>
#include <cuda_fp16.h>
#include <curand_kernel.h>
#include <mma.h>

__global__ void add(float* sums) {
  __shared__ cub::WarpReduce<float>::TempStorage storage;
  const half rank = __int2half_rn(cooperative_groups::this_thread_block().thread_rank());
  const float sum = cub::WarpReduce<float>(storage).Sum(__half2float(rank));
  if (threadIdx.x == 0) sums[0] = sum;
}
'''
SCENE
