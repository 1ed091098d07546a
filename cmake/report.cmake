# Builds plotly.js, the coastlines and the page's own script and style into the library, so that an installed copy
# needs none of their packages.
set(TERRACAST_PLOTLY "${Python_SITELIB}/plotly/package_data/plotly.min.js" CACHE FILEPATH "plotly.js, minified")
find_file(TERRACAST_COASTLINES ne_10m_coastline.shp PATH_SUFFIXES share/cartopy/shapefiles/natural_earth/physical REQUIRED)

set(report_assets "${TERRACAST_PLOTLY}" "${TERRACAST_COASTLINES}" "${PROJECT_SOURCE_DIR}/src/report/page.js"
                  "${PROJECT_SOURCE_DIR}/src/report/page.css")
add_custom_command(
  OUTPUT report_assets.cpp
  COMMAND Python::Interpreter "${PROJECT_SOURCE_DIR}/scripts/embed_report_assets.py" ${report_assets} report_assets.cpp
  DEPENDS "${PROJECT_SOURCE_DIR}/scripts/embed_report_assets.py" ${report_assets}
  VERBATIM)
target_sources(terracast PRIVATE report_assets.cpp)
set_property(SOURCE report_assets.cpp PROPERTY INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/src/report")
