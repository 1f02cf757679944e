/* Between a cluster and XML's <cluster>. */
#ifndef RH_PLATFORM_CLUSTER_XML_H
#define RH_PLATFORM_CLUSTER_XML_H

#include "machine/cluster.h"
#include "platform/document.h"

/* In bytes a second, as SimGrid has it for hosts outside clusters. */
#define RH_DEFAULT_LOOPBACK 1e10

/* The <cluster> of a checked platform that has nothing else, within any number of zones; or NULL. */
xmlNode *rh_lone_cluster(const rh_document *document);

/* Whether there is one. If so, the caller owns `cluster`, which network_xml.h then completes. */
bool rh_cluster_from_xml(rh_cluster *cluster, const rh_document *document);

/* A whole platform, from the cluster of a spec. What SimGrid lacks goes into properties, after the
 * elements in `properties`. The caller frees the text. */
char *rh_cluster_to_xml(const rh_cluster *cluster, const char *properties);

#endif
