"""The Earth as a surface.

sphere       places as vectors, and lengths on the ellipsoid
longitudes   reading shapes that cross the antimeridian
maps         a file's coordinates, to and from the sphere
curves       edges that are straight in a file, as chains of great-circle arcs
gnomonic     a plane in which those arcs are straight, for lessons and for the cube's faces
cube         the free space of the whole Earth, merged on six such planes and stitched
globe        the surface on which the Router sees it
"""
