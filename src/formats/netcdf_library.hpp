#pragma once

#include <netcdf.h>

#include "terracast/io/shared_library.hpp"

namespace terracast {

/// The functions of netCDF-C that we call. Linking it would load some forty libraries at every start.
struct NetcdfLibrary {
  SharedLibrary library{TERRACAST_NETCDF_LIBRARY};
  decltype(&nc_abort) abort = library["nc_abort"];
  decltype(&nc_close) close = library["nc_close"];
  decltype(&nc_create) create = library["nc_create"];
  decltype(&nc_def_dim) def_dim = library["nc_def_dim"];
  decltype(&nc_def_var) def_var = library["nc_def_var"];
  decltype(&nc_enddef) enddef = library["nc_enddef"];
  decltype(&nc_free_string) free_string = library["nc_free_string"];
  decltype(&nc_get_att_double) get_att_double = library["nc_get_att_double"];
  decltype(&nc_get_att_string) get_att_string = library["nc_get_att_string"];
  decltype(&nc_get_att_text) get_att_text = library["nc_get_att_text"];
  decltype(&nc_get_var_double) get_var_double = library["nc_get_var_double"];
  decltype(&nc_get_var_float) get_var_float = library["nc_get_var_float"];
  decltype(&nc_inq_attlen) inq_attlen = library["nc_inq_attlen"];
  decltype(&nc_inq_dimlen) inq_dimlen = library["nc_inq_dimlen"];
  decltype(&nc_inq_dimname) inq_dimname = library["nc_inq_dimname"];
  decltype(&nc_inq_format) inq_format = library["nc_inq_format"];
  decltype(&nc_inq_nvars) inq_nvars = library["nc_inq_nvars"];
  decltype(&nc_inq_type) inq_type = library["nc_inq_type"];
  decltype(&nc_inq_var) inq_var = library["nc_inq_var"];
  decltype(&nc_inq_vardimid) inq_vardimid = library["nc_inq_vardimid"];
  decltype(&nc_inq_varid) inq_varid = library["nc_inq_varid"];
  decltype(&nc_inq_varndims) inq_varndims = library["nc_inq_varndims"];
  decltype(&nc_inq_vartype) inq_vartype = library["nc_inq_vartype"];
  decltype(&nc_open) open = library["nc_open"];
  decltype(&nc_put_att_double) put_att_double = library["nc_put_att_double"];
  decltype(&nc_put_att_text) put_att_text = library["nc_put_att_text"];
  decltype(&nc_put_var_double) put_var_double = library["nc_put_var_double"];
  decltype(&nc_set_fill) set_fill = library["nc_set_fill"];
  decltype(&nc_strerror) strerror = library["nc_strerror"];
};

inline const NetcdfLibrary& netcdf() {
  static const NetcdfLibrary loaded;
  return loaded;
}

}  // namespace terracast
